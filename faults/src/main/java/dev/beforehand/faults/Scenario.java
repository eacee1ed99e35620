package dev.beforehand.faults;

import dev.beforehand.histories.InputException;
import java.util.List;

/**
 * Everything that decides one run, apart from the protocol.
 *
 * @param latency the one-way delay of a healthy link
 * @param plan the faults
 * @param seed the source of every draw that is made during the run
 */
public record Scenario(
    int nodes, LoadSettings workload, DurationRange latency, List<Fault> plan, long seed) {
  public Scenario {
    plan = List.copyOf(plan);
    for (Fault fault : plan) {
      if (Math.max(fault.process(), fault.peer()) >= nodes) {
        throw new InputException(
            "a " + fault.kind() + " fault names a process beyond the " + nodes + " of the run");
      }
    }
  }

  public Scenario withPlan(List<Fault> faults) {
    return new Scenario(nodes, workload, latency, faults, seed);
  }

  public Scenario withWorkload(LoadSettings other) {
    return new Scenario(nodes, other, latency, plan, seed);
  }

  /** When the last fault has healed. */
  public long healedNanos() {
    return plan.stream().mapToLong(Fault::endNanos).max().orElse(0);
  }
}
