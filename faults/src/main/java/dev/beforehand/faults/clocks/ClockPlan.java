package dev.beforehand.faults.clocks;

import java.util.List;
import java.util.stream.Collectors;

/**
 * All that decides a run of a clock.
 *
 * @param seed decides the order and ids of threads, and the library's random numbers
 * @param startNanos the time at the start, since 1970
 */
public record ClockPlan(long seed, long startNanos, List<ClockStep> steps) {
  public ClockPlan {
    steps = List.copyOf(steps);
  }

  public ClockPlan withSteps(List<ClockStep> others) {
    return new ClockPlan(seed, startNanos, others);
  }

  /** The steps in words, such as "2 ids; the clock goes back 1 ms; 4,096 ids". */
  String describe(String noun) {
    boolean named =
        steps.stream().anyMatch(step -> step.process() > 0 || step.kind() == ClockStep.Kind.SEND);
    return steps.stream().map(step -> step.describe(noun, named)).collect(Collectors.joining("; "));
  }
}
