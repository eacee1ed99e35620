package dev.beforehand.harness.shrink;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.LoadSettings.LongWaits;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.fit.FaultAimer;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.StepFunction;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Makes a violation come sooner in a run whose steps must keep their times. Timers go on all the
 * while in such a run, so only less time makes it shorter. This climbs from one scenario to a
 * slightly different one, with earlier or briefer faults and less load, whenever that fails no
 * later.
 */
final class TimedRunShortener {
  // It gives up after so many scenarios in a row that made the run no shorter.
  private static final int MAX_FRUITLESS = 400;

  private final StepFunction function;
  private final ShrinkPredicate predicate;
  private final SplittableRandom random;
  private Scenario scenario;
  private Run best;

  /** Starts from a scenario and its run, which is cut at the violation. */
  TimedRunShortener(StepFunction function, ShrinkPredicate predicate, Scenario scenario, Run run) {
    this.function = function;
    this.predicate = predicate;
    this.random = new SplittableRandom(scenario.seed());
    this.scenario = scenario;
    this.best = run;
  }

  /** The shortest run that so much work finds. */
  Run shorten(long work) {
    Simulator simulator = new Simulator(function);
    long limit = predicate.work() + work;
    for (int fruitless = 0; fruitless < MAX_FRUITLESS && predicate.work() < limit; fruitless++) {
      Scenario varied = vary(scenario);
      while (random.nextBoolean()) {
        varied = vary(varied);
      }
      // A move that a fault puts off counts twice.
      long moves = requireNonNull(best.schedule()).moves().size() * 5L / 4;
      Run run = simulator.run(varied, Header.NONE, predicate.mode(), moves);
      if (predicate.isMetBy(run) && !varied.equals(scenario)) {
        run = new ScheduleShrinker(function, predicate, run, 0).shrink();
        if (run.history().size() <= best.history().size()
            && run.history().faults().size() <= best.history().faults().size()) {
          fruitless = run.history().size() < best.history().size() ? 0 : fruitless;
          scenario = varied;
          best = run;
        }
      }
    }
    return best;
  }

  private Scenario vary(Scenario old) {
    double factor = 0.3 + 0.7 * random.nextDouble();
    return switch (random.nextInt(old.plan().isEmpty() ? 2 : 5)) {
      case 0 -> old.withSeed(random.nextLong());
      case 1 -> old.withLoad(lighter(old.load(), factor));
      default -> old.withPlan(sooner(old, factor));
    };
  }

  private LoadSettings lighter(LoadSettings load, double factor) {
    LongWaits waits = load.longWaits();
    return switch (random.nextInt(5)) {
      case 0 -> load.withRequests((int) Math.max(1, load.requests() * factor));
      case 1 -> load.withContenders(Math.max(1, load.contenders() - 1)).withOnlyLockCalls();
      case 2 -> load.faster(2, 1);
      case 3 -> load.withLongWaits(new LongWaits(waits.scaleNanos(), 0, waits.holdRate()));
      default ->
          load.withLongWaits(
              new LongWaits(
                  scaled(waits.scaleNanos(), factor), waits.thinkRate(), waits.holdRate()));
    };
  }

  /** The plan with one fault left out, briefer, aimed anew, or earlier with all that follow it. */
  private List<Fault> sooner(Scenario old, double factor) {
    List<Fault> plan = new ArrayList<>(old.plan());
    int index = random.nextInt(plan.size());
    Fault fault = plan.get(index);
    long start = fault.startNanos();
    switch (random.nextInt(5)) {
      case 0 -> plan.remove(index);
      case 1, 2 -> plan.set(index, fault.during(start, scaled(fault.durationNanos(), factor)));
      case 3 -> {
        long gain = start - scaled(start, factor);
        plan.replaceAll(
            any ->
                any.startNanos() < start
                    ? any
                    : any.during(any.startNanos() - gain, any.durationNanos()));
      }
      default -> {
        var before = best.trace().stream().filter(step -> step.time() <= start).toList();
        if (!before.isEmpty()) {
          plan.set(index, new FaultAimer(before, old.nodes(), 0).aim(fault, random));
        }
      }
    }
    return plan;
  }

  /** To three digits, which a story can tell. */
  private static long scaled(long nanos, double factor) {
    return new BigDecimal((long) ((double) nanos * factor))
        .round(new MathContext(3, RoundingMode.DOWN))
        .longValue();
  }
}
