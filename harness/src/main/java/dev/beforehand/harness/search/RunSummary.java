package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/**
 * What a search keeps of every run, so that the histories themselves can be dropped.
 *
 * @param settled whether the run went on until nothing more could have happened
 */
record RunSummary(Map<String, Finding> findings, SearchCoverage coverage, boolean settled) {

  static RunSummary of(JudgedRun judged) {
    Result result = judged.result();
    Ending ending = result.history().ending();
    SearchCoverage coverage = coverageOf(result);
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

  private static SearchCoverage coverageOf(Result result) {
    History history = result.history();
    Map<String, Long> faults = new TreeMap<>();
    history.faults().forEach(placed -> faults.merge(placed.fault().kind(), 1L, Long::sum));
    long grants = 0;
    int mostWaiting = 0;
    PriorityQueue<Integer> ends = new PriorityQueue<>();
    for (Operation call : result.analysis().operations()) {
      if (call.f().equals(Event.ACQUIRE) || call.f().equals(Event.STAMP)) {
        grants += call.isOk() ? 1 : 0;
        while (!ends.isEmpty() && ends.element() < call.invoke()) {
          ends.remove();
        }
        ends.add(call.end() == History.NONE ? history.size() : call.end());
        mostWaiting = Math.max(mostWaiting, ends.size());
      }
    }
    return new SearchCoverage(1, history.size(), grants, mostWaiting, faults);
  }
}
