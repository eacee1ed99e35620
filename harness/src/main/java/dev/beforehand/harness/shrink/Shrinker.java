package dev.beforehand.harness.shrink;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Property;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a failing simulated run into the simplest one that it can find with the same failure. */
public final class Shrinker {
  // In events simulated and judged. All of it takes well under a second.
  private static final long WORK_FOR_EACH_SCHEDULE = 60_000;
  private static final int SCHEDULES = 8;

  private Shrinker() {}

  /**
   * The schedule of a run that violates the same property, with no other kind of fault.
   *
   * @param property the one that is violated, or null for a failure of the handlers
   * @param violates whether a run in which no handler failed violates the property
   * @param run the run of {@code scenario}
   */
  public static Schedule shrink(
      StepFunction function,
      @Nullable Property property,
      Predicate<Run> violates,
      Scenario scenario,
      Run run) {
    Simulator simulator = new Simulator(function);
    // The guards are slow, so they are used only for a failure that takes them to see.
    boolean needsGuards =
        property == null
            && !simulator
                .run(scenario, Header.NONE)
                .history()
                .ending()
                .equals(run.history().ending());
    ShrinkPredicate predicate =
        new ShrinkPredicate(
            property,
            violates,
            run,
            function.traits(),
            needsGuards ? SimulationMode.GUARDED : SimulationMode.FAST);
    List<Run> candidates =
        new ScenarioShrinker(simulator, predicate, scenario, predicate.restsOnTime(run)).find();
    candidates.add(run);
    candidates.sort(ShrinkPredicate.SIMPLER);
    Run best =
        candidates.stream()
            .limit(SCHEDULES)
            .filter(any -> any.history().size() <= 10L * candidates.get(0).history().size() + 1000)
            .map(
                any ->
                    new ScheduleShrinker(function, predicate, any, WORK_FOR_EACH_SCHEDULE).shrink())
            .min(ShrinkPredicate.SIMPLER)
            .orElseThrow();
    return requireNonNull(
        new ScheduleShrinker(function, predicate, best, 10 * WORK_FOR_EACH_SCHEDULE)
            .shrink()
            .schedule());
  }
}
