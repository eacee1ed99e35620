package dev.beforehand.harness.locks;

import dev.beforehand.faults.locks.Cut;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.OutcomeText;
import dev.beforehand.reports.TextReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The report of a {@link LockExperiment}, which also tells of each run or case. */
public final class LockReport extends Report {
  /**
   * One run.
   *
   * @param contended how many grants had a rival that held the lock or waited for it
   * @param refusedWrites how many stale writes a fenced resource refused
   * @param history its file, if reports were written
   */
  public record Run(long seed, long contended, long refusedWrites, @Nullable Path history) {}

  /**
   * One case of an exploration.
   *
   * @param reached whether the call came to the exchange that was to be cut
   * @param violations a sentence for each property that the case violated
   * @param repeats how often it was repeated. Of many cases that violate one property, only a few
   *     are
   * @param shown how many of the repeats showed the violation
   * @param history its file, if it failed and reports were written. Its header has the cut
   */
  public record Case(
      Cut cut,
      boolean reached,
      Map<String, String> violations,
      int repeats,
      int shown,
      @Nullable Path history) {}

  private final List<Run> runs;
  private final List<Case> cases;
  private final List<String> closingLines;

  LockReport(Report report, List<Run> runs, List<Case> cases, List<String> closingLines) {
    super(report);
    this.cases = List.copyOf(cases);
    this.closingLines = List.copyOf(closingLines);
    this.runs = List.copyOf(runs);
  }

  /** The runs of a random plan or a script. */
  public List<Run> runs() {
    return runs;
  }

  /** The cases of an exploration, or the one of a cut. */
  public List<Case> cases() {
    return cases;
  }

  @Override
  public String toString() {
    return super.toString()
        + closingLines.stream()
            .map(line -> "\n" + TextReport.safe(line))
            .collect(Collectors.joining())
        + (closingLines.isEmpty() ? "" : "\n");
  }

  /** The lock, its faults and the size of the test, in a line. */
  public String title() {
    return OutcomeText.heading(outcome());
  }

  @Override
  public LockReport assertHolds(String... properties) {
    super.assertHolds(properties);
    return this;
  }

  @Override
  public LockReport assertNotViolated(String... properties) {
    super.assertNotViolated(properties);
    return this;
  }

  @Override
  public LockReport assertViolates(String property) {
    super.assertViolates(property);
    return this;
  }
}
