package dev.beforehand.harness;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An outcome, with the files that were written of it. The paths are null where none was.
 *
 * @param told one for each failure
 * @param row the outcome as the index shows it
 * @param page the page of the first failure, or else of the last run if that was asked for
 */
public record Report(
    Outcome outcome,
    List<FailureFiles> told,
    IndexRow row,
    @Nullable Path page,
    @Nullable Path index) {

  /** A failure with its story and files. */
  public record FailureFiles(
      Failure failure,
      Story story,
      @Nullable Path page,
      @Nullable Path history,
      @Nullable Path replay) {}

  static Report of(Outcome outcome, @Nullable OutputFolder folder, Shard shard, boolean always) {
    ReportWriter publisher = new ReportWriter(outcome, folder, shard);
    List<FailureFiles> told = outcome.failures().stream().map(publisher::tell).toList();
    Result sample = outcome.lastRun();
    Path samplePage =
        told.isEmpty() && always && sample != null ? publisher.tellOfSample(sample) : null;
    IndexRow row = publisher.row(told, samplePage);
    Path page = told.isEmpty() ? samplePage : told.get(0).page();
    return new Report(outcome, told, row, page, publisher.list(row));
  }

  public Verdict verdict() {
    return outcome.verdict();
  }

  /** The verdict on one property, which is unknown if it was not judged. */
  public Verdict verdict(String property) {
    return outcome.verdict(property);
  }

  /** Fails unless every property holds. An unknown verdict fails too. */
  public Report assertHolds() {
    return require(verdict() == Verdict.HOLDS, "Expected every property to hold.");
  }

  /** Fails if a property is violated. Unknown passes, as suits a plan that may have no effect. */
  public Report assertNotViolated() {
    return require(verdict() != Verdict.VIOLATED, "Expected no violation.");
  }

  /** Fails unless this property is violated. */
  public Report assertViolates(String property) {
    return require(
        verdict(property) == Verdict.VIOLATED, "Expected a violation of " + property + ".");
  }

  private Report require(boolean met, String expectation) {
    if (!met) {
      throw new AssertionError(expectation + "\n\n" + this);
    }
    return this;
  }

  /** The verdicts, then each failure's story, where its page is and how to replay it. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    line(text, "%s, faults: %s (%s)".formatted(row.subject(), row.label(), row.setup()));
    outcome.findings().forEach((property, finding) -> line(text, verdictLine(property, finding)));
    for (FailureFiles one : told) {
      text.append('\n').append(TextReport.story(one.story()));
      if (one.page() != null) {
        line(text, "Report: " + one.page());
      }
      if (one.story().description().replay() != null) {
        line(text, "Replay: " + one.story().description().replay());
      }
    }
    if (told.isEmpty() && page != null) {
      line(text, "Report: " + page);
    }
    return text.toString();
  }

  /** One property's verdict as a line of a table, with its summary or reason. */
  public static String verdictLine(String property, Finding finding) {
    return "  %-16s %-9s %s"
        .formatted(property, finding.verdict(), finding.summary())
        .stripTrailing();
  }

  private static void line(StringBuilder text, String line) {
    text.append(TextReport.safe(line)).append('\n');
  }
}
