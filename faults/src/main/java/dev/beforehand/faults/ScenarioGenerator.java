package dev.beforehand.faults;

import static dev.beforehand.histories.util.Durations.MICROSECOND;
import static dev.beforehand.histories.util.Durations.MILLISECOND;

import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Draws a scenario from each seed. The seed picks the pace of the clients and the mix and rate of
 * the faults as well as the schedule, since each mix hides some bugs and shows others.
 *
 * @param requests how often each process requests
 * @param crashes the most processes that crash for good
 */
public record ScenarioGenerator(int nodes, int requests, Set<FaultKind> faults, int crashes) {
  /** The most requests of one process in one run. */
  public static final int MAX_REQUESTS = 10_000_000;

  /** The longest that a message takes on a healthy link. */
  public static final long MAX_LATENCY_NANOS = 5 * MILLISECOND;

  /** The longest that a fault lasts, unless it is fitted to a protocol's timers. */
  public static final long LONGEST_FAULT_NANOS = 500 * MILLISECOND;

  /**
   * The most that a drawn skew makes a clock drift. No protocol that relies on timers survives a
   * drift without bound.
   */
  public static final double MAX_DRIFT = 0.04;

  public ScenarioGenerator {
    StepFunction.requireNodes(nodes);
    if (requests < 1 || requests > MAX_REQUESTS) {
      throw new InputException("the number of requests must be from 1 to " + MAX_REQUESTS);
    }
    if (crashes < 1 || crashes > nodes) {
      throw new InputException("the number of crashes must be from 1 to the number of processes");
    }
    faults = faults.isEmpty() ? Set.of() : Collections.unmodifiableSet(EnumSet.copyOf(faults));
  }

  /** The scenario of this seed. Its plan has at least one fault of each kind. */
  public Scenario generate(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    DurationRange latency =
        new DurationRange(
            100 * MICROSECOND, logUniformNanos(random, 1, (int) (MAX_LATENCY_NANOS / MILLISECOND)));
    LoadSettings load =
        new LoadSettings(
            requests,
            nodes,
            new DurationRange(0, logUniformNanos(random, 2, 40)),
            new DurationRange(100 * MICROSECOND, logUniformNanos(random, 1, 10)),
            random.nextInt(3) * 0.2,
            random.nextInt(3) * 0.4);
    // About the least that the load takes: the clients' own pace, or the holds end to end.
    long hold = load.hold().meanNanos();
    long round = Math.max(load.think().meanNanos() + hold + latency.meanNanos(), nodes * hold);
    DurationRange start = new DurationRange(0, requests * round * 3 / 4);
    List<Fault> plan = new ArrayList<>();
    for (FaultKind kind : faults) {
      if (kind == FaultKind.CRASH) {
        random
            .ints(0, nodes)
            .distinct()
            .limit(1 + random.nextInt(crashes))
            .forEach(p -> plan.add(Fault.crash(Duration.ofNanos(start.draw(random)), p)));
      } else {
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
          plan.add(drawFault(kind, start.draw(random), random));
        }
      }
    }
    plan.sort(Comparator.comparingLong(Fault::startNanos));
    return new Scenario(nodes, load, latency, plan, random.nextLong());
  }

  /** A fault of any kind but a crash, which begins at this time. */
  public Fault drawFault(FaultKind kind, long start, SplittableRandom random) {
    int process = random.nextInt(nodes);
    int peer = Fault.ANY;
    boolean bothWays = false;
    if (Fault.affectsLinks(kind)) {
      // One link, one process's links, or all of them.
      int reach = random.nextInt(kind == FaultKind.PARTITION ? 2 : 3);
      peer = reach == 0 ? (process + 1 + random.nextInt(nodes - 1)) % nodes : Fault.ANY;
      process = reach == 2 ? Fault.ANY : process;
      bothWays = reach < 2 && random.nextBoolean();
    }
    long duration =
        kind == FaultKind.RESTART
            ? logUniformNanos(random, 1, 100)
            : logUniformNanos(random, 5, 500);
    long amount =
        switch (kind) {
          case DELAY -> logUniformNanos(random, 5, 200);
          case REORDER, DUPLICATE -> logUniformNanos(random, 2, 60);
          case SKEW -> logUniformNanos(random, 1, 500) * (random.nextBoolean() ? 1 : -1);
          case BANDWIDTH -> 1000L * (1 + random.nextInt(20));
          default -> 0;
        };
    double rate =
        switch (kind) {
          case DELAY, REORDER, LOSS, DUPLICATE ->
              List.of(0.1, 0.25, 0.5, 1.0).get(random.nextInt(4));
          case SKEW -> List.of(0.0, -1.0, -MAX_DRIFT, MAX_DRIFT).get(random.nextInt(4));
          default -> 0;
        };
    return new Fault(kind, start, duration, process, peer, bothWays, amount, rate);
  }

  /** Whole milliseconds, as nanoseconds, with each order of magnitude as likely as the next. */
  private static long logUniformNanos(SplittableRandom random, int minMillis, int maxMillis) {
    double ratio = (double) maxMillis / minMillis;
    return Math.round(minMillis * StrictMath.pow(ratio, random.nextDouble())) * MILLISECOND;
  }
}
