package dev.beforehand.faults.fit;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.LoadSettings.LongWaits;
import dev.beforehand.faults.ReactiveFaults;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.SchedulingBias;
import dev.beforehand.faults.SchedulingBias.Withholding;
import dev.beforehand.faults.fit.TimeScales.Scale;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/** Draws scenarios in which busy clients meet {@link ReactiveFaults}. Thread-safe. */
final class ReactiveScenarios {
  private static final int STEPS = 400;

  private final TimeScales scales;
  private final List<FaultKind> kinds;
  private final boolean variesRequests;
  private final boolean hasClock;
  private final int steps;

  ReactiveScenarios(
      StepFunction function, TimeScales scales, List<FaultKind> kinds, boolean variesRequests) {
    this.scales = scales;
    this.kinds = kinds;
    this.variesRequests = variesRequests;
    this.hasClock = function.traits().hasClock();
    this.steps = STEPS * Math.max(3, function.servers().size()) / 3;
  }

  /** The scale of one seed, which is never shorter than a few messages take. */
  Scale drawScale(SplittableRandom random) {
    Scale scale = scales.drawTimeout(random);
    long least = 4 * ScenarioGenerator.MAX_LATENCY_NANOS;
    return scale == null || scale.nanos() < least ? new Scale(least, true) : scale;
  }

  /**
   * The plain scenario with reactive faults in place of the planned ones of their kinds.
   *
   * @param stretch fits a planned fault of another kind to the scale
   */
  Scenario draw(
      Scenario plain, Scale scale, UnaryOperator<Fault> stretch, SplittableRandom random) {
    List<Fault> plan = new ArrayList<>();
    for (Fault fault : plain.plan()) {
      if (!kinds.contains(fault.kind())) {
        long start = new DurationRange(0, 6 * scale.nanos()).draw(random);
        plan.add(stretch.apply(fault.during(start, fault.durationNanos())));
      }
    }
    List<FaultKind> drawn =
        kinds.stream()
            .filter(kind -> plain.plan().stream().anyMatch(fault -> fault.kind() == kind))
            .toList();
    long think = random.nextBoolean() ? scale.nanos() : plain.latency().maxNanos();
    double longHolds = scale.guessed() || random.nextBoolean() ? 0 : 0.2;
    LoadSettings load =
        plain
            .load()
            .withThink(new DurationRange(0, think))
            .withLongWaits(new LongWaits(scale.nanos(), 0, longHolds));
    boolean uneven = random.nextInt(3) > 0;
    SchedulingBias bias =
        new SchedulingBias(
            uneven ? 0 : 1,
            uneven ? 0.3 : 0,
            Withholding.NEVER,
            0,
            0,
            0,
            kinds.contains(FaultKind.PAUSE) && random.nextBoolean(),
            false,
            SchedulingBias.NONE.tailSteps());
    return new Scenario(
        plain.nodes(),
        // Local events and application messages test only clocks.
        hasClock && random.nextBoolean() ? load : load.withOnlyLockCalls(),
        plain.latency(),
        plan,
        plain.seed(),
        bias,
        Math.max(ScenarioGenerator.LONGEST_FAULT_NANOS, 4 * scale.nanos()),
        new ReactiveFaults(
            drawn.isEmpty() ? kinds : drawn,
            scale.nanos(),
            steps << random.nextInt(2),
            variesRequests));
  }
}
