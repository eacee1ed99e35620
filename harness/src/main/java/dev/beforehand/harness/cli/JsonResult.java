package dev.beforehand.harness.cli;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.OutcomeText;
import dev.beforehand.histories.History;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.story.SearchCoverage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One line of {@code --json}. Its keys are fixed, since scripts rely on them. */
final class JsonResult {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  static JsonResult unknown(String reason) {
    return new JsonResult()
        .verdicts(Verdict.UNKNOWN, Map.of())
        .put("reason", reason)
        .put("violations", List.of())
        .put("stats", Map.of());
  }

  static JsonResult of(Report report) {
    Outcome outcome = report.outcome();
    List<Object> violations = new ArrayList<>();
    for (Report.FailureFiles files : report.files()) {
      Failure failure = files.failure();
      violations.add(
          violation(failure.violation(), failure.finding())
              .put("expected", !failure.excuses().isEmpty())
              .put("seed", failure.seed())
              .put("events", failure.history().size())
              .put("faults", failure.history().faults().size())
              .put("report", files.page())
              .put("history", files.history())
              .put("replay", files.replay())
              .fields);
    }
    Map<String, Object> stats = new LinkedHashMap<>();
    stats.put("runs", outcome.coverage().runs());
    stats.put("events", outcome.history().map(History::size).orElse(0));
    stats.put("faults", outcome.history().map(history -> history.faults().size()).orElse(0));
    stats.putAll(outcome.stats());
    return new JsonResult()
        .put("protocol", outcome.conditions().name())
        .put("fault", outcome.conditions().faults())
        .put("setup", outcome.conditions().setup())
        .verdicts(outcome.verdict(), outcome.findings())
        .put("violations", violations)
        .put("stats", stats)
        .put("coverage", coverage(outcome.coverage()))
        .put("report", report.page())
        .put("replay", report.files().isEmpty() ? null : report.files().get(0).replay())
        .put("index", report.index());
  }

  static JsonResult ofHistory(Report report, Result result) {
    History history = result.history();
    List<Object> violations = new ArrayList<>();
    for (Report.FailureFiles files : report.files()) {
      Finding finding = files.failure().finding();
      for (Violation violation : finding.violations()) {
        List<String> places =
            violation.witness().culprits().stream().map(history::location).toList();
        violations.add(
            violation(violation, finding)
                .put("locations", places)
                .put("report", files.page())
                .fields);
      }
    }
    Map<String, Object> stats = new LinkedHashMap<>();
    stats.put("events", history.size());
    stats.put("processes", history.processes().size());
    stats.put("faults", history.faults().size());
    if (history.hasMessages() || history.stampKind().isPresent()) {
      stats.put("orderedPairs", result.analysis().graph().orderedPairs());
      stats.put("concurrentPairs", result.analysis().graph().concurrentPairs());
    }
    return new JsonResult()
        .put("file", report.outcome().conditions().name())
        .verdicts(result.verdict(), result.findings())
        .put("reason", OutcomeText.whyNothingWasJudged(report.outcome()).orElse(null))
        .put("violations", violations)
        .put("stats", stats)
        .put("report", report.page())
        .put("index", report.index());
  }

  /** What the search reached. The model checker makes no runs, and so has no counts. */
  private static Map<String, @Nullable Object> coverage(SearchCoverage coverage) {
    JsonResult json = new JsonResult();
    if (coverage.runs() > 0) {
      Map<String, Object> faults = new TreeMap<>();
      coverage
          .faults()
          .forEach(
              (kind, count) ->
                  faults.put(
                      kind,
                      new JsonResult()
                          .put("count", count)
                          .put("longestNanos", coverage.longestFaults().get(kind))
                          .fields));
      Map<String, Object> timers = new TreeMap<>();
      coverage
          .timers()
          .forEach(
              (name, use) ->
                  timers.put(
                      name,
                      new JsonResult()
                          .put("fired", use.fired())
                          .put("longestNanos", use.longest())
                          .fields));
      json.put("runs", coverage.runs())
          .put("events", coverage.events())
          .put("grants", coverage.grants())
          .put("contendedRuns", coverage.contendedRuns())
          .put("mostWaiting", coverage.mostWaiting())
          .put("faults", faults)
          .put("longestTimerNanos", coverage.longestTimer())
          .put("longestLeaseNanos", coverage.longestLease())
          .put("timers", timers)
          .put("messages", coverage.messages());
    }
    return json.put("unfiredTimers", coverage.unfiredTimers())
        .put("unsentMessages", coverage.unsentMessages())
        .fields;
  }

  private static JsonResult violation(Violation violation, Finding finding) {
    return new JsonResult()
        .put("property", violation.property())
        .put("summary", violation.summary())
        .put("count", finding.count());
  }

  /** Adds a field, unless its value is null. */
  JsonResult put(String key, @Nullable Object value) {
    if (value != null) {
      fields.put(key, value instanceof Path path ? path.toString() : value);
    }
    return this;
  }

  /** Adds the verdict, that of each property, and the reasons for those that are unknown. */
  JsonResult verdicts(Verdict verdict, Map<String, Finding> findings) {
    Map<String, String> verdicts = new LinkedHashMap<>();
    Map<String, String> reasons = new LinkedHashMap<>();
    findings.forEach(
        (property, finding) -> {
          verdicts.put(property, finding.verdict().toString());
          if (finding.verdict() == Verdict.UNKNOWN) {
            reasons.put(property, finding.reason());
          }
        });
    return put("verdict", verdict.toString())
        .put("properties", verdicts)
        .put("reasons", reasons.isEmpty() ? null : reasons);
  }

  @Override
  public String toString() {
    // JSON need not escape all that a terminal acts on, and spells the rest as a report does.
    return TextReport.safe(JsonHistoryWriter.line(fields));
  }
}
