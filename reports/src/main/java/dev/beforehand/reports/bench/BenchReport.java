package dev.beforehand.reports.bench;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import dev.beforehand.reports.text.TextTable;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The results of a latency benchmark, as a page, as CSV and as text. Times are in nanoseconds.
 *
 * @param slow how much longer each message to or from the slow process took
 * @param warmup how many grants of each run were left out
 */
public record BenchReport(
    String runtime, long hold, long slow, int warmup, List<BenchPoint> points) {
  static final List<String> HEADINGS =
      List.of(
          "protocol",
          "latency",
          "p50",
          "p99",
          "max",
          "grants/s",
          "messages/grant",
          "p50, one slow",
          "verdict");

  public BenchReport {
    points = List.copyOf(points);
  }

  /** One line for each point, under a line of headings. */
  public String csv() {
    return BenchCsv.of(this);
  }

  /** One table for each number of processes and contenders. */
  public String text() {
    List<String> lines = new ArrayList<>();
    for (var group : groups().entrySet()) {
      lines.add(group.getKey());
      lines.addAll(BenchRanking.of(group.getValue()));
      lines.add("");
      List<List<String>> rows = group.getValue().stream().map(BenchReport::cells).toList();
      lines.addAll(TextTable.withHeadings(HEADINGS, rows));
      group.getValue().stream()
          .filter(point -> !point.remark().isEmpty())
          .forEach(point -> lines.add("  " + remark(point)));
      lines.add("");
    }
    lines.add(method());
    return String.join("\n", lines) + "\n";
  }

  /** The points that differ only in protocol and latency, by what they share. */
  Map<String, List<BenchPoint>> groups() {
    Map<String, List<BenchPoint>> groups = new LinkedHashMap<>();
    for (BenchPoint point : points) {
      groups.computeIfAbsent(point.load().describe(), any -> new ArrayList<>()).add(point);
    }
    return groups;
  }

  Verdict verdict() {
    return points.stream().map(BenchPoint::verdict).reduce(Verdict::and).orElse(Verdict.UNKNOWN);
  }

  String method() {
    String oneSlow =
        " With one slow process, each message to or from P0 takes %s more, and only the others' acquires count.";
    return "Runtime %s. Each contender holds for %s and asks again at once. Percentiles are of the time to acquire, after %s of warm-up."
            .formatted(runtime, Durations.format(hold), TextFormat.count(warmup, "grant"))
        + (slow == 0 ? "" : oneSlow.formatted(Durations.format(slow)));
  }

  static String remark(BenchPoint point) {
    String latency = Durations.format(point.load().latency());
    String where = Wording.value(point.protocol()) + " at " + latency;
    return where + ": " + Wording.clause(point.remark());
  }

  static List<String> cells(BenchPoint point) {
    Figures figures = point.figures();
    return List.of(
        Wording.value(point.protocol()),
        Durations.format(point.load().latency()),
        time(figures, Figures::p50),
        time(figures, Figures::p99),
        time(figures, Figures::max),
        figures == null ? "-" : amount(figures.grantsPerSecond()),
        figures == null ? "-" : amount(figures.messagesPerGrant()),
        time(point.slowed(), Figures::p50),
        point.verdict().toString());
  }

  private static String time(@Nullable Figures figures, ToLongFunction<Figures> which) {
    return figures == null ? "-" : Durations.format(which.applyAsLong(figures));
  }

  static String amount(double number) {
    return Double.isInfinite(number)
        ? "no limit"
        : String.format(Locale.ROOT, "%,.1f", number).replaceFirst("\\.0$", "");
  }
}
