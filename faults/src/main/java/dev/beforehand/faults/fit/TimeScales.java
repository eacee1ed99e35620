package dev.beforehand.faults.fit;

import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.Effect;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The lengths of time that matter to a protocol, learnt from pilot runs, and how often a search can
 * afford a run at each.
 */
final class TimeScales {
  private static final int MAX_NAMES = 64;
  private static final int MAX_SCALES = 16;
  private static final long MAX_NANOS = 365 * 24 * 3600 * Durations.SECOND;
  private static final long MAX_MOVES = 400_000;
  private static final long MAX_GUESSED_MOVES = 20_000;
  private static final long MAX_TIMEOUT_COST = 30;
  private static final double ISOLATION_SHARE = 0.12;
  private static final String LEASE = "";

  /**
   * One length of time.
   *
   * @param guessed whether it is no timer or lease, but a multiple of one that the protocol may be
   *     counting up to
   */
  record Scale(long nanos, boolean guessed) {}

  /** Makes the pilot runs. */
  interface Pilot {
    /** The steps of a run at this scale or at none, which is cut off after so many moves. */
    List<TracedStep> run(long seed, @Nullable Scale scale, boolean withFaults, long maxMoves);
  }

  private final Set<String> names = new HashSet<>();
  private final NavigableSet<Long> lengths = new TreeSet<>();
  private final Map<Scale, Double> chances = new LinkedHashMap<>();
  private final Map<Scale, Double> isolationChances = new LinkedHashMap<>();
  private final Set<Scale> cheap = new HashSet<>();
  // The scales at which a run is short enough to see several timeouts, from the shortest up.
  private final List<Scale> timeouts = new ArrayList<>();
  private double meanSteps;
  private boolean readsClock;
  private long longest;

  /** Learns from {@code runs} pilot runs of each sort. */
  TimeScales(Pilot pilot, int runs, long limitNanos) {
    long usualSteps = 0;
    for (int seed = 0; seed < runs; seed++) {
      usualSteps += learn(pilot.run(seed, null, false, MAX_MOVES), true) / runs;
    }
    for (int seed = 0; seed < runs; seed++) {
      meanSteps +=
          (double) learn(pilot.run(runs + seed, null, true, MAX_GUESSED_MOVES), false) / runs;
    }
    Map<Scale, Long> costs = new LinkedHashMap<>();
    // A run at one scale may show a longer timer, so the shortest that is left comes next.
    for (Long nanos = nextAfter(0);
        nanos != null && nanos <= limitNanos && costs.size() < MAX_SCALES;
        nanos = nextAfter(nanos)) {
      measure(pilot, new Scale(nanos, false), runs, costs);
      // A timer that no run can afford to wait for says nothing of the deadlines that are counted.
      longest = costs.containsKey(new Scale(nanos, false)) ? nanos : longest;
    }
    if (readsClock || longest > 0) {
      long base = longest > 0 ? longest : Durations.SECOND / 4;
      if (hidesDeadlines() && 4 * base <= limitNanos) {
        measure(pilot, new Scale(4 * base, true), runs, costs);
      }
      for (long nanos = 8 * base;
          nanos <= Math.min(limitNanos, (longest > 0 ? 64 : 512) * base);
          nanos *= 8) {
        measure(pilot, new Scale(nanos, true), runs, costs);
      }
    }
    share(costs, usualSteps);
  }

  /**
   * Whether the protocol has timers, reads its clock and names no lease. Its timers may then only
   * poll a deadline that is a few of them away, as a failure detector's do.
   */
  private boolean hidesDeadlines() {
    return readsClock && longest > 0 && !names.contains(LEASE);
  }

  /**
   * The longest length within a factor of two of the next one, since draws around it cover both.
   */
  private @Nullable Long nextAfter(long nanos) {
    Long next = lengths.higher(nanos);
    return next == null ? null : lengths.floor(2 * next);
  }

  private void measure(Pilot pilot, Scale scale, int runs, Map<Scale, Long> costs) {
    long limit = scale.guessed() ? MAX_GUESSED_MOVES : MAX_MOVES;
    long steps = 0;
    int made = 0;
    while (made < runs && steps < limit / 8) {
      List<TracedStep> trace = pilot.run(made++, scale, true, limit);
      steps += scale.guessed() ? trace.size() : learn(trace, false);
    }
    if (steps / made < limit / 2) {
      costs.put(scale, steps / made);
    }
  }

  /**
   * Notes a run's timers and leases, and returns its number of steps. Under stress only new names
   * count, since a timer that backs off grows with every fault.
   */
  private long learn(List<TracedStep> trace, boolean calm) {
    for (TracedStep step : trace) {
      readsClock |= step.step().readTime();
      for (Effect effect : step.step().effects()) {
        if (effect instanceof Effect.SetTimer timer && !timer.meansNever()) {
          note(timer.name(), timer.delayNanos(), calm);
        } else if (effect instanceof Effect.Ok ok && ok.leaseNanos() != null) {
          note(LEASE, ok.leaseNanos(), calm);
        }
      }
    }
    return trace.size();
  }

  private void note(String name, long nanos, boolean calm) {
    boolean isNew = nanos > 0 && names.size() < MAX_NAMES && names.add(name);
    if ((calm || isNew) && nanos >= 100 * Durations.MICROSECOND && nanos <= MAX_NANOS) {
      lengths.add(nanos);
    }
  }

  /** Half the seeds go to the scales. One whose runs are long gets fewer, but never none. */
  private void share(Map<Scale, Long> costs, long usualSteps) {
    long known = costs.keySet().stream().filter(scale -> !scale.guessed()).count();
    double unscaledSteps = Math.max(meanSteps, (double) usualSteps);
    meanSteps = unscaledSteps;
    double allowance = 2.0 * (double) Math.max(usualSteps, 100);
    costs.forEach(
        (scale, steps) -> {
          double cost = (double) Math.max(1, steps);
          double fair = fairShare(scale, known);
          double least = scale.guessed() ? 0.002 : Math.min(Math.min(fair, 0.06), 2000 / cost);
          if (cost <= allowance) {
            cheap.add(scale);
          }
          if (!scale.guessed() || scale.nanos() <= 4 * longest) {
            isolationChances.put(scale, Math.min(ISOLATION_SHARE / (double) known, 2000 / cost));
          }
          if (cost <= MAX_TIMEOUT_COST * allowance
              && (known == 0 || scale.nanos() <= 8 * longest)) {
            timeouts.add(scale);
          }
          double chance = Math.max(least, fair * Math.min(1, allowance / cost));
          chances.put(scale, chance);
          meanSteps += chance * (cost - unscaledSteps);
        });
  }

  /** The share of the seeds that a scale gets if its runs cost no more than the usual ones. */
  private double fairShare(Scale scale, long known) {
    if (!scale.guessed()) {
      return (hidesDeadlines() ? 0.4 : 0.5) / (double) known;
    }
    if (known == 0) {
      return 0.1;
    }
    return scale.nanos() <= 4 * longest ? 0.2 : scale.nanos() <= 8 * longest ? 0.07 : 0.03;
  }

  /** The scale of one seed, or null for the usual pace. */
  @Nullable Scale draw(SplittableRandom random) {
    return draw(chances, random);
  }

  /** The scale of one seed for the {@link IsolationPlanner}, or null if it gets a usual plan. */
  @Nullable Scale drawForIsolation(SplittableRandom random) {
    return isolationChances.isEmpty() ? null : draw(isolationChances, random);
  }

  /**
   * The length that a reactive fault should outlast, or null if the protocol knows no time. Mostly
   * it is the longest timer. A protocol with only one length may well be counting ticks.
   */
  @Nullable Scale drawTimeout(SplittableRandom random) {
    List<Scale> known = timeouts.stream().filter(scale -> !scale.guessed()).toList();
    if (!known.isEmpty() && random.nextInt(4) < (known.size() > 1 ? 3 : 1)) {
      return known.get(known.size() - 1);
    }
    return timeouts.isEmpty() ? null : timeouts.get(random.nextInt(timeouts.size()));
  }

  /** The mean length of the pilot runs, if each scale is drawn as often as a search draws it. */
  double meanSteps() {
    return meanSteps;
  }

  private static @Nullable Scale draw(Map<Scale, Double> chances, SplittableRandom random) {
    double left = random.nextDouble();
    for (Map.Entry<Scale, Double> chance : chances.entrySet()) {
      left -= chance.getValue();
      if (left < 0) {
        return chance.getKey();
      }
    }
    return null;
  }

  /** Whether waiting this long takes few steps, as it does where nobody polls. */
  boolean isCheap(Scale scale) {
    return cheap.contains(scale);
  }

  /** The longest timer or lease, or 0. */
  long longestNanos() {
    return longest;
  }
}
