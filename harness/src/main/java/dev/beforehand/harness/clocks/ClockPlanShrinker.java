package dev.beforehand.harness.clocks;

import static dev.beforehand.histories.util.Durations.DAY;
import static dev.beforehand.histories.util.Durations.HOUR;
import static dev.beforehand.histories.util.Durations.MICROSECOND;
import static dev.beforehand.histories.util.Durations.MILLISECOND;

import dev.beforehand.faults.clocks.ClockPlan;
import dev.beforehand.faults.clocks.ClockPlans;
import dev.beforehand.faults.clocks.ClockStep;
import dev.beforehand.faults.clocks.ClockStep.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Makes a failing plan small: fewer steps, on the first processes, with least and round amounts.
 */
final class ClockPlanShrinker {
  private static final long[] ROUND_LENGTHS =
      LongStream.concat(
              LongStream.of(MICROSECOND, 10 * MICROSECOND, 100 * MICROSECOND),
              LongStream.concat(
                  LongStream.of(1, 2, 10, 100, 1000, 2000, 5000, 10_000, 20_000, 100_000, 600_000)
                      .map(millis -> millis * MILLISECOND),
                  LongStream.of(HOUR, 2 * DAY)))
          .toArray();

  private final Predicate<ClockPlan> fails;
  private ClockPlan plan;

  private ClockPlanShrinker(ClockPlan plan, Predicate<ClockPlan> fails) {
    this.plan = plan;
    this.fails = fails;
  }

  static ClockPlan shrink(ClockPlan plan, Predicate<ClockPlan> fails) {
    ClockPlanShrinker shrinker = new ClockPlanShrinker(plan, fails);
    ClockPlan before;
    do {
      before = shrinker.plan;
      shrinker.removeSteps();
      shrinker.simplifySteps();
      shrinker.lowerCounts();
      shrinker.shortenLengths();
    } while (!shrinker.plan.equals(before));
    return shrinker.plan;
  }

  private boolean accept(List<ClockStep> steps) {
    ClockPlan smaller = plan.withSteps(steps);
    boolean accepted = !smaller.equals(plan) && fails.test(smaller);
    plan = accepted ? smaller : plan;
    return accepted;
  }

  private boolean replace(int from, int to, ClockStep... others) {
    List<ClockStep> steps = new ArrayList<>(plan.steps());
    steps.subList(from, to).clear();
    steps.addAll(from, List.of(others));
    return accept(steps);
  }

  private void removeSteps() {
    for (int size = Integer.highestOneBit(plan.steps().size()); size > 0; size /= 2) {
      for (int to = plan.steps().size(); to >= size; ) {
        to -= replace(to - size, to) || size > 2 ? size : 1;
      }
    }
  }

  /** Plain stamps in place of other calls, one step in place of two alike, and P0 if it will do. */
  private void simplifySteps() {
    for (int i = plan.steps().size() - 1; i >= 0; i--) {
      ClockStep step = plan.steps().get(i);
      if (!step.kind().isTimed() || step.kind().isRace()) {
        replace(
            i,
            i + 1,
            new ClockStep(
                Kind.STAMP, step.process(), 0, step.kind().isTimed() ? 1 : step.amount()));
      }
      ClockStep own = plan.steps().get(i);
      if (i + 1 < plan.steps().size()
          && Set.of(Kind.STAMP, Kind.WAIT, Kind.SET_CLOCK).contains(own.kind())) {
        ClockStep next = plan.steps().get(i + 1);
        if (next.withAmount(own.amount()).equals(own)) {
          replace(i, i + 2, own.withAmount(own.amount() + next.amount()));
        }
      }
    }
    if (plan.steps().stream().noneMatch(step -> step.kind() == Kind.SEND)) {
      accept(
          plan.steps().stream()
              .map(step -> new ClockStep(step.kind(), 0, 0, step.amount()))
              .toList());
    }
  }

  private void lowerCounts() {
    for (int i = plan.steps().size() - 1; i >= 0; i--) {
      ClockStep step = plan.steps().get(i);
      if (step.kind().isTimed() || step.amount() == 1 || replace(i, i + 1, step.withAmount(1))) {
        continue;
      }
      // A burst is usually just long enough, and long ones are slow to run, so look from above.
      long passes = 1;
      long failing = step.amount();
      for (long gap = 1; failing - passes > 1; gap *= 2) {
        long count = Math.max(failing - gap, (passes + failing) / 2);
        if (replace(i, i + 1, step.withAmount(count))) {
          failing = count;
        } else {
          passes = count;
        }
      }
    }
  }

  /** Steps of one length may have to cancel, so they are first shortened together. */
  private void shortenLengths() {
    plan.steps().stream()
        .filter(step -> step.kind().isTimed())
        .map(step -> Math.abs(step.amount()))
        .distinct()
        .forEach(length -> shorten(length, i -> Math.abs(plan.steps().get(i).amount()) == length));
    for (int i = 0; i < plan.steps().size(); i++) {
      int only = i;
      if (plan.steps().get(i).kind().isTimed()) {
        shorten(Math.abs(plan.steps().get(i).amount()), other -> other == only);
      }
    }
  }

  private void shorten(long length, IntPredicate chosen) {
    for (long round : ROUND_LENGTHS) {
      if (round >= length
          || accept(
              IntStream.range(0, plan.steps().size())
                  .mapToObj(
                      i ->
                          chosen.test(i)
                              ? withLength(plan.steps().get(i), round)
                              : plan.steps().get(i))
                  .toList())) {
        return;
      }
    }
  }

  private static ClockStep withLength(ClockStep step, long length) {
    long least = step.kind() == Kind.RESTART ? ClockPlans.LEAST_DOWNTIME_NANOS : 0;
    return step.kind().isTimed()
        ? step.withAmount(Long.signum(step.amount()) * Math.max(least, length))
        : step;
  }
}
