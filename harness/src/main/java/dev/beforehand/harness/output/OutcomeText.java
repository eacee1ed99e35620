package dev.beforehand.harness.output;

import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.Story;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** An outcome as text, for a terminal or the message of a failed assertion. */
public final class OutcomeText {
  private OutcomeText() {}

  /**
   * The verdicts, then the first failure's story with its page and how to run it again, and a line
   * for each other failure.
   */
  static String of(
      Outcome outcome,
      List<Report.FailureFiles> files,
      List<Story> stories,
      List<Path> otherPages) {
    StringBuilder text = new StringBuilder();
    line(text, heading(outcome));
    outcome
        .findings()
        .forEach(
            (property, finding) ->
                line(
                    text,
                    "  %-16s %-9s %s".formatted(property, finding.verdict(), finding.summary())));
    coveredSeeds(outcome).ifPresent(seeds -> line(text, "Covered: " + seeds));
    outcome.conditions().details().forEach(detail -> line(text, detail));
    Result recorded = outcome.conditions().setup().isEmpty() ? outcome.lastRun() : null;
    if (recorded != null) {
      line(text, "Read as: " + recorded.reading());
    }
    if (outcome.findings().values().stream().anyMatch(any -> any.verdict() != Verdict.VIOLATED)) {
      outcome.coverage().brief().forEach((label, words) -> line(text, label + ": " + words));
    }
    messages(outcome.stats()).ifPresent(words -> line(text, "Messages: " + words));
    if (!files.isEmpty()) {
      tell(text, files.get(0), stories.get(0));
    }
    if (files.size() > 1) {
      text.append("\nAlso violated:\n");
    }
    for (Report.FailureFiles other : files.stream().skip(1).toList()) {
      Failure failure = other.failure();
      Object where = other.page() == null ? failure.violation().summary() : other.page();
      line(text, "  %-16s %s".formatted(failure.property(), where));
    }
    otherPages.forEach(page -> line(text, "Report: " + page));
    return text.toString();
  }

  private static void tell(StringBuilder text, Report.FailureFiles files, Story story) {
    text.append('\n').append(TextReport.story(story));
    History history = files.failure().history();
    History unshrunk = files.failure().unshrunk();
    if (unshrunk != null && history.processes().size() < unshrunk.processes().size()) {
      line(
          text,
          "Shrunk from "
              + TextFormat.count(unshrunk.processes().size(), "process")
              + " and "
              + TextFormat.count(unshrunk.size(), "event"));
    }
    if (files.page() != null) {
      line(text, "Report: " + files.page());
    }
    if (files.history() != null) {
      line(text, "Replay: " + story.description().replay());
    }
  }

  /** What the operations of a program cost in messages, in words. */
  private static Optional<String> messages(Map<String, Long> stats) {
    long operations = stats.getOrDefault("operations", 0L);
    return Optional.ofNullable(stats.get("messages"))
        .filter(any -> operations > 0)
        .map(
            sent ->
                String.format(
                    Locale.ROOT,
                    "%.1f for each of %s",
                    (double) sent / (double) operations,
                    TextFormat.count(operations, "operation")));
  }

  /** What was tested and how, in a line. For a recorded history, its file and verdict. */
  public static String heading(Outcome outcome) {
    Outcome.Conditions test = outcome.conditions();
    return test.method() == TestMethod.HISTORY
        ? test.name()
            + ": "
            + outcome.verdict()
            + whyNothingWasJudged(outcome).map(why -> ": " + why).orElse("")
        : "%s, faults: %s (%s)".formatted(test.subject(), test.faults(), test.heading());
  }

  /** The seeds that a search with a limit of time got through, in words. */
  public static Optional<String> coveredSeeds(Outcome outcome) {
    return Optional.ofNullable(outcome.stats().get("lastSeed"))
        .map(last -> "seeds " + outcome.stats().get("firstSeed") + " to " + last);
  }

  /** Why the verdict on a history is unknown, if no property was judged at all. */
  public static Optional<String> whyNothingWasJudged(Outcome outcome) {
    return outcome
        .history()
        .filter(any -> outcome.findings().isEmpty())
        .map(
            history ->
                history.size() == 0
                    ? "the history has no events"
                    : "the history has nothing that is judged unasked, such as stamps or lock operations; name what to judge with --properties or --model");
  }

  /** The title of the outcome's pages. */
  static String title(Outcome outcome) {
    Outcome.Conditions test = outcome.conditions();
    String faults =
        test.faults().equals(FaultKind.NONE)
            ? " with no fault"
            : " under " + test.faults().replace(",", ", ");
    return test.method() == TestMethod.HISTORY ? test.name() : test.subject() + faults;
  }

  private static void line(StringBuilder text, String line) {
    text.append(TextReport.safe(line.stripTrailing())).append('\n');
  }
}
