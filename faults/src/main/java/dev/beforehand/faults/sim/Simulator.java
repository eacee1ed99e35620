package dev.beforehand.faults.sim;

import dev.beforehand.faults.ClockErrorBound;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;

/**
 * Runs a protocol in virtual time. The same scenario always gives the same history. Thread-safe.
 */
public final class Simulator implements Runner {
  private final StepFunction function;

  /** A simulator of this protocol and clock, with as many processes as each scenario has. */
  public Simulator(StepFunction function) {
    this.function = function;
  }

  @Override
  public Run run(Scenario scenario, Header header) {
    return run(scenario, header, SimulationMode.FAST);
  }

  public Run run(Scenario scenario, Header header, SimulationMode mode) {
    return run(scenario, header, mode, Long.MAX_VALUE);
  }

  /** A run that is left unsettled if it takes more moves than this. */
  public Run run(Scenario scenario, Header header, SimulationMode mode, long maxMoves) {
    for (Fault fault : scenario.plan()) {
      if (!FaultKind.simulated().contains(fault.kind())) {
        throw new InputException("the fault " + fault.kind() + " needs a real network");
      }
    }
    // A drawn plan keeps to the protocol's bound, however it was changed since. A given one stands.
    ClockErrorBound bound =
        scenario.longestFaultNanos() > 0 ? ClockErrorBound.of(function.traits()) : null;
    Scenario limited = bound == null ? scenario : scenario.withPlan(bound.limit(scenario.plan()));
    return new ScenarioScheduler(function.withNodes(scenario.nodes()), limited, header, mode)
        .run(maxMoves);
  }
}
