package dev.beforehand.harness.shrink;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Property;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.ReactiveFaults;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns a failing simulated run into the simplest one that it can find with the same failure. */
public final class Shrinker {
  // In events simulated and judged. A short run is shrunk in well under a second.
  private static final long WORK_FOR_EACH_SCHEDULE = 60_000;
  private static final int SCHEDULES = 8;
  // A run that is still longer than this is no story yet, and worth a few seconds more.
  private static final int LONG_EVENTS = 120;
  private static final long WORK_FOR_A_LONG_RUN = 1_200_000;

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
    ReactiveFaults reactive = scenario.reactive();
    if (reactive != null && predicate.restsOnTime(run)) {
      // Steps cannot be dropped from such a run, and one planned fault often does the same.
      candidates.addAll(
          new ScenarioShrinker(simulator, predicate, planned(scenario, reactive), true).find());
    }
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
    if (best.history().size() > LONG_EVENTS
        && predicate.restsOnTime(best)
        && predicate.allowsCut()
        && !predicate.canBeExcused()) {
      Run cut = new ScheduleShrinker(function, predicate, run, 0).shrink();
      Run sooner =
          new TimedRunShortener(function, predicate, scenario, cut).shorten(WORK_FOR_A_LONG_RUN);
      // One fault fewer does not make up for twice the length.
      best =
          2 * sooner.history().size() < best.history().size()
              ? sooner
              : Collections.min(List.of(best, sooner), ShrinkPredicate.SIMPLER);
    }
    long work =
        best.history().size() > LONG_EVENTS ? WORK_FOR_A_LONG_RUN : 10 * WORK_FOR_EACH_SCHEDULE;
    return requireNonNull(
        new ScheduleShrinker(function, predicate, best, work).shrink().schedule());
  }

  /** The scenario with planned faults of the same kinds in place of its reactive ones. */
  private static Scenario planned(Scenario scenario, ReactiveFaults reactive) {
    Scenario plain =
        new ScenarioGenerator(scenario.nodes(), 1, EnumSet.copyOf(reactive.kinds()), 1)
            .generate(scenario.seed());
    List<Fault> plan = new ArrayList<>(scenario.plan());
    plain.plan().forEach(one -> plan.add(one.during(one.startNanos(), 2 * reactive.scaleNanos())));
    return new Scenario(
        scenario.nodes(),
        plain.load().withRequests(Math.min(3, scenario.load().requests())),
        scenario.latency(),
        plan,
        scenario.seed(),
        scenario.bias(),
        scenario.longestFaultNanos(),
        null);
  }
}
