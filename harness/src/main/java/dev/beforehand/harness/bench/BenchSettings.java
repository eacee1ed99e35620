package dev.beforehand.harness.bench;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.reports.bench.BenchPoint.Load;
import java.time.Duration;
import java.util.List;

/**
 * What the clients of a benchmark do at every point. Times are in nanoseconds.
 *
 * @param requests how often each contender requests, beyond the warm-up
 * @param warmup how many grants are left out at the start of each run
 * @param slow how much longer P0's messages take in a second run; 0 for no such run
 */
public record BenchSettings(int requests, int warmup, long hold, long slow, long seed) {
  /** The process that is made slow. It contends only where all do. */
  static final int SLOW_PROCESS = 0;

  private static final int MAX_REQUESTS = 1_000_000;
  private static final long MAX_TIME = 60 * Durations.SECOND;

  public BenchSettings {
    if (requests < 1 || warmup < 1 || Math.max(requests, warmup) > MAX_REQUESTS) {
      throw new InputException("requests and warm-up must each be from 1 to " + MAX_REQUESTS);
    }
    requireShort(hold, slow);
  }

  /** Fails unless the load can be run. */
  public static void require(Load load) {
    StepFunction.requireNodes(load.nodes());
    if (load.contenders() < 1 || load.contenders() > load.nodes()) {
      throw new InputException(
          "the number of contenders must be from 1 to the " + load.nodes() + " processes");
    }
    requireShort(load.latency(), load.jitter());
  }

  private static void requireShort(long one, long other) {
    if (Math.max(one, other) > MAX_TIME) {
      throw new InputException("a benchmark's times may be at most " + Durations.format(MAX_TIME));
    }
  }

  Scenario scenario(Load load) {
    LoadSettings calls =
        new LoadSettings(
            warmup + requests,
            load.contenders(),
            DurationRange.exactly(0),
            DurationRange.exactly(hold),
            0,
            0);
    DurationRange latency =
        new DurationRange(
            Math.max(0, load.latency() - load.jitter()), load.latency() + load.jitter());
    return new Scenario(load.nodes(), calls, latency, List.of(), seed);
  }

  /** The scenario with one slow process, which stays slow for two round trips a grant. */
  Scenario slowed(Load load) {
    Duration length =
        Duration.ofNanos(4 * (load.latency() + load.jitter() + slow) + hold)
            .multipliedBy((long) (warmup + requests) * load.contenders())
            .plusSeconds(1);
    Fault fault =
        Fault.delay(Duration.ZERO, length, SLOW_PROCESS, Fault.ANY, Duration.ofNanos(slow));
    return scenario(load).withPlan(List.of(fault.inBothDirections()));
  }
}
