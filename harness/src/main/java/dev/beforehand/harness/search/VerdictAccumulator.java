package dev.beforehand.harness.search;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Run;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.SearchCoverage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;

/** What the runs of a search add up to, but for their violations. It must be fed in seed order. */
public final class VerdictAccumulator {
  private final Map<String, Set<String>> heldUnder = new HashMap<>();
  private final Map<String, String> untested = new HashMap<>();
  private final Map<String, String> undecided = new HashMap<>();
  private SearchCoverage coverage = SearchCoverage.NOTHING;

  /** What is kept of a run once it is judged. */
  record RunSummary(Map<String, Finding> findings, SearchCoverage coverage, boolean settled) {

    static RunSummary of(Run run, Result result) {
      History history = run.history();
      Map<String, Finding> findings = result.findings();
      String doubt = run.doubt();
      if (doubt != null) {
        findings = new LinkedHashMap<>(findings);
        findings.replaceAll((property, finding) -> Finding.unknown(doubt));
      }
      SearchCoverage coverage = coverageOf(result);
      // Clients that retried in vain from the start would have been served no later either.
      Finding progress = findings.get("progress");
      boolean stuck =
          history.ending().patience() != null
              && coverage.grants() == 0
              && (progress == null || progress.verdict() == Verdict.VIOLATED);
      boolean settled =
          doubt == null && (stuck || history.ending().state() == Ending.State.SETTLED);
      return new RunSummary(findings, coverage, settled);
    }
  }

  public static SearchCoverage coverageOf(Result result) {
    History history = result.history();
    Map<String, Long> faults = new TreeMap<>();
    history.faults().forEach(placed -> faults.merge(placed.fault().kind(), 1L, Long::sum));
    long grants = 0;
    int mostWaiting = 0;
    PriorityQueue<Integer> ends = new PriorityQueue<>();
    for (Operation call : result.analysis().operations()) {
      if (!call.f().equals(Event.RELEASE)) {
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

  void add(RunSummary run) {
    coverage = coverage.plus(run.coverage());
    run.findings()
        .forEach(
            (property, finding) -> {
              if (finding.verdict() == Verdict.HOLDS) {
                heldUnder
                    .computeIfAbsent(property, any -> new HashSet<>())
                    .addAll(run.coverage().faults().keySet());
              } else if (finding.verdict() == Verdict.UNKNOWN) {
                // A settled run with no grant merely tested nothing. Any other may hide a
                // violation.
                (run.settled() ? untested : undecided).putIfAbsent(property, finding.reason());
              }
            });
  }

  SearchCoverage coverage() {
    return coverage;
  }

  /** The verdict on a property that no run violated. */
  Finding finding(String property, Set<FaultKind> asked) {
    Set<String> faults = heldUnder.get(property);
    if (undecided.containsKey(property)) {
      return Finding.unknown(undecided.get(property));
    }
    if (faults == null) {
      return Finding.unknown(untested.getOrDefault(property, "no run was made"));
    }
    String runs =
        String.format(Locale.ROOT, "%,d run%s", coverage.runs(), coverage.runs() == 1 ? "" : "s");
    for (FaultKind kind : asked) {
      if (!faults.contains(kind.toString())) {
        return Finding.unknown("in " + runs + ", the fault " + kind + " never put it to the test");
      }
    }
    return new Finding(Verdict.HOLDS, List.of(), 0, "no violation in " + runs);
  }
}
