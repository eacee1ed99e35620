package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Ending;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.List;
import java.util.Map;

/**
 * What a search keeps of every run, so that the histories themselves can be dropped.
 *
 * @param settled whether the run went on until nothing more could have happened
 */
record RunSummary(Map<String, Finding> findings, SearchCoverage coverage, boolean settled) {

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
