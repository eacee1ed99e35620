package dev.beforehand.reports.bench;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import org.jspecify.annotations.Nullable;

/**
 * One protocol measured under one setting. Times are in nanoseconds.
 *
 * @param figures null if the run gave nothing to measure
 * @param slowed the same with one slow process, if that was measured
 * @param verdict of the checker on the histories behind the figures
 * @param remark what was violated, or why the verdict is unknown, or empty
 * @param page the file, beside the benchmark's page, that tells of a violation
 */
public record BenchPoint(
    String protocol,
    Load load,
    @Nullable Figures figures,
    @Nullable Figures slowed,
    Verdict verdict,
    String remark,
    @Nullable String page) {

  /**
   * What a protocol is put under.
   *
   * @param latency of each link, one way
   * @param jitter how much longer or shorter a message may take
   */
  public record Load(int nodes, int contenders, long latency, long jitter) {
    /** All of it but the latency, in words. */
    public String describe() {
      return TextFormat.count(nodes, "process")
          + ", "
          + TextFormat.count(contenders, "contender")
          + (jitter == 0 ? "" : ", jitter " + Durations.format(jitter));
    }
  }

  /**
   * What was measured, with three percentiles of the time that an acquire took.
   *
   * @param grantsPerSecond infinite if no time passed, as in a simulation without latency or holds
   */
  public record Figures(
      long grants, long p50, long p99, long max, double grantsPerSecond, double messagesPerGrant) {}
}
