package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Result;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.Schedule;
import dev.beforehand.faults.sim.Mode;
import dev.beforehand.faults.sim.Replay;
import dev.beforehand.reports.Row;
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
record Conclusion(Trial trial, Search.Harvest harvest, @Nullable LongFunction<Scenario> scenarios) {

  Outcome outcome(Set<FaultKind> faults, String setup, boolean shrink, boolean narrateLast) {
    List<String> names = new ArrayList<>(trial.propertyNames());
    names.add(0, Checker.HANDLERS);
    Map<String, Failure> failures = new LinkedHashMap<>();
    for (String property : names) {
      Search.Hit hit = harvest.hits().get(property);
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
        findings.put(property, harvest.evidence().finding(property, faults));
      }
    }
    return new Outcome(
        trial.subject(),
        faults,
        setup,
        Row.Method.SEARCH,
        findings,
        names.stream().filter(failures::containsKey).map(failures::get).toList(),
        harvest.evidence().coverage(),
        failures.isEmpty() ? last(narrateLast) : null,
        Map.of());
  }

  private Failure failure(String property, Search.Hit hit, boolean shrink) {
    Long seed = hit.seed();
    return scenarios == null || seed == null
        ? Inquest.asFound(property, hit)
        : Inquest.of(trial, property, hit, scenarios.apply(seed), shrink);
  }

  private @Nullable Result last(boolean narrate) {
    Search.Hit last = harvest.last();
    if (last == null) {
      return null;
    }
    Schedule schedule = last.run().schedule();
    if (!narrate || schedule == null) {
      return last.result();
    }
    Replay replay =
        new Replay(
            trial.subject().step(schedule.nodes()), trial.header(last.seed()), Mode.NARRATED);
    return trial.judge(trial.watch(() -> replay.run(schedule)).history());
  }
}
