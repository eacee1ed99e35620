package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Ending;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a search keeps of every run, so that the histories themselves can be dropped. On a cluster
 * it is sent as JSON, and may stand for many runs with the same {@link #verdicts}.
 *
 * @param settled whether the run went on until nothing more could have happened
 */
record RunSummary(Map<String, Finding> findings, SearchCoverage coverage, boolean settled) {

  /** All that decides how a run is counted: its summary without reasons, witnesses and counts. */
  record Verdicts(Map<String, Map.Entry<Verdict, Finding.Kind>> properties, boolean settled) {}

  Verdicts verdicts() {
    Map<String, Map.Entry<Verdict, Finding.Kind>> properties = new LinkedHashMap<>();
    findings.forEach(
        (property, found) -> properties.put(property, Map.entry(found.verdict(), found.kind())));
    return new Verdicts(properties, settled);
  }

  /** The summary of these runs and of later ones with the same verdicts. */
  RunSummary plus(RunSummary later) {
    return new RunSummary(findings, coverage.plus(later.coverage), settled);
  }

  /** This summary without the violations' witnesses, which mean nothing without the history. */
  RunSummary withoutViolations() {
    Map<String, Finding> plain = new LinkedHashMap<>(findings);
    plain.replaceAll(
        (property, found) ->
            new Finding(found.verdict(), List.of(), found.count(), found.reason(), found.kind()));
    return new RunSummary(plain, coverage, settled);
  }

  /** The properties that the run violated. */
  List<String> violated() {
    return findings.entrySet().stream()
        .filter(found -> found.getValue().verdict() == Verdict.VIOLATED)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether the run may hide a violation of the property, and did not merely leave it untested. */
  boolean leavesInDoubt(String property) {
    Finding finding = requireNonNull(findings.get(property));
    return finding.verdict() == Verdict.UNKNOWN
        && !(settled && finding.kind() == Finding.Kind.UNTESTED);
  }

  /** The summary of a run of a protocol that declares these kinds of message. */
  static RunSummary of(JudgedRun judged, List<String> messageKinds) {
    Result result = judged.result();
    Ending ending = result.history().ending();
    SearchCoverage coverage = CoverageCounter.of(judged.run(), messageKinds);
    // Clients that retried in vain from the start would have been served no later either.
    Finding progress = result.findings().get(Checker.PROGRESS.name());
    boolean stuck =
        ending.patience() != null
            && coverage.grants() == 0
            && (progress == null || progress.verdict() == Verdict.VIOLATED);
    boolean settled =
        judged.run().doubt() == null && (stuck || ending.state() == Ending.State.SETTLED);
    return new RunSummary(result.findings(), coverage, settled);
  }
}
