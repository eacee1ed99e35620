package dev.beforehand.harness.locks;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Report;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * What the runs of a {@link LockExperiment} found, with the files that were written of them.
 *
 * @param findings by property: the first violation, or else the first doubt, over all runs
 * @param pages one for each violated property and for a refused write, or else one of a whole run
 */
public record LockReport(
    String title, Map<String, Finding> findings, List<Run> runs, List<Page> pages, Path index) {

  /**
   * One run.
   *
   * @param contended how many grants had a rival that held the lock or waited for it
   * @param refusedWrites how many stale writes a fenced resource refused
   */
  public record Run(long seed, long contended, long refusedWrites, Path history) {}

  /** A story, and the page that tells it. */
  public record Page(Story story, Path file) {}

  /** The verdict on all properties together. */
  public Verdict verdict() {
    return findings.values().stream()
        .map(Finding::verdict)
        .reduce(Verdict::and)
        .orElse(Verdict.UNKNOWN);
  }

  /** The verdict on one property, which is unknown if it was not judged. */
  public Verdict verdict(String property) {
    Finding finding = findings.get(Checker.property(property).name());
    return finding == null ? Verdict.UNKNOWN : finding.verdict();
  }

  /** Fails unless these properties hold, or all if none is named. An unknown verdict fails too. */
  public LockReport assertHolds(String... properties) {
    if (properties.length == 0) {
      return require(verdict() == Verdict.HOLDS, "every property to hold");
    }
    return require(
        Arrays.stream(properties).allMatch(property -> verdict(property) == Verdict.HOLDS),
        String.join(", ", properties) + " to hold");
  }

  /** Fails unless this property is violated. */
  public LockReport assertViolates(String property) {
    return require(verdict(property) == Verdict.VIOLATED, "a violation of " + property);
  }

  private LockReport require(boolean met, String expectation) {
    if (!met) {
      throw new AssertionError("Expected " + expectation + ".\n\n" + this);
    }
    return this;
  }

  /** The verdicts, then each violation's story and where the pages are. */
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>(List.of(TextReport.safe(title)));
    findings.forEach(
        (name, finding) -> lines.add(TextReport.safe(Report.verdictLine(name, finding))));
    for (Page page : pages) {
      Story story = page.story();
      if (story.property() != null && verdict(story.property()) == Verdict.VIOLATED) {
        lines.add("\n" + TextReport.story(story).stripTrailing());
      }
      lines.add(TextReport.safe("Report: " + page.file()));
    }
    return String.join("\n", lines) + "\n";
  }
}
