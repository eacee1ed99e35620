package dev.beforehand.faults.net;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Picks how much to slow a scenario down on real processes. Most scenarios last milliseconds, which
 * is less than it takes to apply a fault, so each is stretched to about a second.
 */
final class TimeScale {
  private static final int MAX_SLOWDOWN = 20;
  // More than this many take a second anyway.
  private static final int MAX_REQUESTS = 300;
  private static final long MAX_LATE_NANOS = 50 * Durations.MILLISECOND;

  private TimeScale() {}

  /** How many real seconds a second shall take. The simulator tells how long the run will be. */
  static int slowdownFor(StepFunction function, Scenario scenario) {
    List<Fault> plan =
        scenario.plan().stream().filter(any -> FaultKind.simulated().contains(any.kind())).toList();
    LoadSettings load = scenario.load();
    Scenario sample =
        scenario
            .withPlan(plan)
            .withLoad(load.withRequests(Math.min(load.requests(), MAX_REQUESTS)));
    History history = new Simulator(function).run(sample, Header.NONE).history();
    long length = history.size() == 0 ? 0 : history.time(history.size() - 1);
    return (int) Math.max(1, Math.min(MAX_SLOWDOWN, Durations.SECOND / Math.max(1, length)));
  }

  /** Whether being this late is small beside the leases of the history. */
  static boolean tolerates(long lateNanos, History history) {
    long shortestLease =
        IntStream.range(0, history.size())
            .mapToObj(event -> history.event(event).lease())
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElse(Long.MAX_VALUE);
    return lateNanos <= Math.min(MAX_LATE_NANOS, shortestLease / 2);
  }
}
