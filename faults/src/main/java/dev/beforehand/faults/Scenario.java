package dev.beforehand.faults;

import dev.beforehand.histories.InputException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that decides one run, apart from the protocol.
 *
 * @param latency the one-way delay of a healthy link
 * @param plan the faults
 * @param seed the source of every draw that is made during the run
 * @param longestFaultNanos how long a fault of a drawn plan may be; 0 if the plan was given, and so
 *     must not get harsher
 * @param reactive the faults that are chosen during the run, if any
 */
public record Scenario(
    int nodes,
    LoadSettings load,
    DurationRange latency,
    List<Fault> plan,
    long seed,
    SchedulingBias bias,
    long longestFaultNanos,
    @Nullable ReactiveFaults reactive) {
  public Scenario {
    plan = List.copyOf(plan);
    for (Fault fault : plan) {
      if (Math.max(fault.process(), fault.peer()) >= nodes
          || (!fault.group().isEmpty() && Collections.max(fault.group()) >= nodes)) {
        throw new InputException(
            "a " + fault.kind() + " fault names a process beyond the " + nodes + " of the run");
      }
    }
  }

  /** A scenario with a given plan and no bias. */
  public Scenario(
      int nodes, LoadSettings load, DurationRange latency, List<Fault> plan, long seed) {
    this(nodes, load, latency, plan, seed, SchedulingBias.NONE, 0, null);
  }

  public Scenario withPlan(List<Fault> faults) {
    return new Scenario(nodes, load, latency, faults, seed, bias, longestFaultNanos, reactive);
  }

  public Scenario withLoad(LoadSettings other) {
    return new Scenario(nodes, other, latency, plan, seed, bias, longestFaultNanos, reactive);
  }

  public Scenario withSeed(long other) {
    return new Scenario(nodes, load, latency, plan, other, bias, longestFaultNanos, reactive);
  }

  /** When the last fault of the plan has healed. */
  public long healedNanos() {
    long healed = 0;
    for (Fault fault : plan) {
      healed = Math.max(healed, fault.endNanos());
    }
    return healed;
  }
}
