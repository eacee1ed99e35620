package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.reports.TestMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a search found into its outcome.
 *
 * @param scenarios the scenario of each seed, if runs were simulated and so can be made again
 */
public record SearchOutcomes(
    TestTarget trial,
    SeedSearch.SearchResult searchResult,
    @Nullable LongFunction<Scenario> scenarios) {

  public Outcome outcome(Set<FaultKind> faults, String setup, boolean shrink, boolean narrateLast) {
    List<String> names = new ArrayList<>(trial.propertyNames());
    names.add(0, Checker.HANDLERS);
    Map<String, Failure> failures = new LinkedHashMap<>();
    for (String property : names) {
      SeedSearch.JudgedRun hit = searchResult.failingRuns().get(property);
      if (hit != null) {
        Failure failure = failure(property, hit, shrink);
        failures.putIfAbsent(failure.property(), failure);
      }
    }
    Map<String, Finding> findings = new LinkedHashMap<>();
    for (String property : names) {
      Failure failure = failures.get(property);
      if (failure != null) {
        findings.put(property, failure.finding());
      } else if (failures.containsKey(Checker.HANDLERS)) {
        findings.put(property, Finding.unknown("the search stopped at a handler's failure"));
      } else if (!property.equals(Checker.HANDLERS)) {
        findings.put(property, searchResult.verdicts().finding(property, faults));
      }
    }
    return new Outcome(
        trial.subject(),
        faults,
        setup,
        TestMethod.SEARCH,
        findings,
        names.stream().filter(failures::containsKey).map(failures::get).toList(),
        searchResult.verdicts().coverage(),
        failures.isEmpty() ? last(narrateLast) : null,
        Map.of());
  }

  private Failure failure(String property, SeedSearch.JudgedRun hit, boolean shrink) {
    Long seed = hit.seed();
    return scenarios == null || seed == null
        ? FailureRefiner.asFound(property, hit)
        : FailureRefiner.of(trial, property, hit, scenarios.apply(seed), shrink);
  }

  private @Nullable Result last(boolean narrate) {
    SeedSearch.JudgedRun last = searchResult.last();
    if (last == null) {
      return null;
    }
    Schedule schedule = last.run().schedule();
    if (!narrate || schedule == null) {
      return last.result();
    }
    ScheduleReplayer replay =
        new ScheduleReplayer(
            trial.subject().step(schedule.nodes()),
            trial.header(last.seed()),
            SimulationMode.NARRATED);
    return trial.judge(trial.watch(() -> replay.run(schedule)).history());
  }
}
