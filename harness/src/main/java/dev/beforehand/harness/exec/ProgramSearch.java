package dev.beforehand.harness.exec;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.exec.ExecRun;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.SeedSearch;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.InputException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The search of a program. It saves the nodes' standard error, and notes what was not judged. */
final class ProgramSearch extends SeedSearch {
  private final LongFunction<ExecRun> runner;
  private final ReportWriter writer;

  private @Nullable String unstamped;
  private @Nullable String outage;
  private boolean timed;
  private long messages;
  private long operations;

  ProgramSearch(
      LongFunction<ExecRun> runner,
      ReportWriter writer,
      VerdictAccumulator verdicts,
      SeedRange seeds) {
    super(verdicts, seeds);
    this.runner = runner;
    this.writer = writer;
  }

  @Override
  protected JudgedRun runSeed(long index, long seed) {
    ExecRun made = runner.apply(seed);
    String error = made.history().ending().error();
    if (error != null && made.history().size() == 0) {
      writer.keepLogs(made.history(), seed, made.stderr());
      List<Path> logs = List.copyOf(writer.saveLogs(made.history()).values());
      throw new InputException(
          logs.isEmpty()
              ? error
              : error + " (standard error is saved in " + logs.get(0).getParent() + ")");
    }
    JudgedRun judged =
        verdicts
            .selection()
            .judge(new Run(made.history(), null, null), seed)
            .revised((property, finding) -> earned(made, property, finding));
    writer.keepLogs(judged.result().history(), seed, made.stderr());
    if (isLast(index)) {
      writer.saveLogs(judged.result().history());
    }
    messages += made.messages();
    operations += judged.result().analysis().operations().size();
    timed |= made.history().header().timed();
    if (unstamped == null && made.unstamped() != null) {
      unstamped = made.unstamped();
      // Other runs may have stamps, but they cannot speak for this one.
      verdicts.leaveUndecided(Checker.CLOCK_CONDITION.name(), unstamped);
    }
    if (outage == null && made.outage() != null) {
      outage = "with seed " + seed + " " + made.outage();
    }
    return judged;
  }

  /** The finding, as far as what the program did and told can support it. */
  private static Finding earned(ExecRun made, String property, Finding finding) {
    boolean needsCausality =
        property.equals(Checker.CLOCK_CONDITION.name())
            || (property.equals(Checker.ORDER.name()) && !made.history().hasMessages());
    if (made.unstamped() != null && needsCausality) {
      return Finding.unknown(made.unstamped());
    }
    if (made.untested() != null && finding.verdict() != Verdict.VIOLATED) {
      return Finding.untested(made.untested());
    }
    // Refusals violate progress only if each client was refused when it asked alone.
    return made.outage() != null
            && property.equals(Checker.PROGRESS.name())
            && finding.verdict() == Verdict.UNKNOWN
        ? Finding.unknown(made.outage())
        : finding;
  }

  /**
   * What the heading must say was left out, after a semicolon. The words are the same for every run
   * of a program, since a matrix has a table for each heading.
   */
  String omissions() {
    if (unstamped == null || verdicts.isJudged(Checker.CLOCK_CONDITION.name())) {
      return "";
    }
    writer.fact("No clock-condition", unstamped);
    return "; clock-condition is not judged: it needs messages with \"seen\" and \"clock\"";
  }

  /** The outcome with the number of messages, and with what qualifies each verdict in its line. */
  Outcome annotated(Outcome outcome) {
    Map<String, Finding> findings = new LinkedHashMap<>(outcome.findings());
    findings.replaceAll(this::qualified);
    Map<String, Long> stats = new LinkedHashMap<>(outcome.stats());
    stats.put("messages", messages);
    stats.put("operations", operations);
    return new Outcome(
        outcome.conditions(),
        findings,
        outcome.failures(),
        outcome.excuses(),
        outcome.coverage(),
        outcome.lastRun(),
        stats);
  }

  private Finding qualified(String property, Finding finding) {
    if (finding.verdict() == Verdict.VIOLATED) {
      return finding;
    }
    String reason = finding.reason();
    if (timed && property.equals(Checker.EXCLUSION.name())) {
      reason += "; holds are compared in real time";
    }
    if (outage == null || verdicts.isJudged(Checker.PROGRESS.name())) {
      return new Finding(finding.verdict(), List.of(), 0, reason, finding.kind());
    }
    String stopped = "the nodes stopped serving: " + outage;
    return finding.verdict() == Verdict.HOLDS
        ? Finding.nearMiss("but " + stopped + "; " + reason)
        : Finding.unknown(stopped + "; " + reason);
  }
}
