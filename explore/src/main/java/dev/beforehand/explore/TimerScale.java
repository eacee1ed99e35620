package dev.beforehand.explore;

import dev.beforehand.explore.process.ProtocolActivity;
import dev.beforehand.faults.ScenarioGenerator;
import java.math.BigInteger;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The scale of a protocol's timers and leases, from which the default bounds on time follow.
 *
 * @param tick half their common divisor, since a mistake of one divisor shows only between two
 *     multiples of it
 * @param longest the longest timer or lease
 * @param hold the longest lease or, if there is none, a tick or two more than the longest timer
 */
record TimerScale(long tick, long longest, long hold) {
  /** The scale of a protocol that has neither. */
  static final TimerScale NONE =
      new TimerScale(
          ScenarioGenerator.MAX_LATENCY_NANOS,
          2 * ScenarioGenerator.MAX_LATENCY_NANOS,
          2 * ScenarioGenerator.MAX_LATENCY_NANOS);

  // Deadlines are exact at any tick, so lengths with no useful divisor need no finer one than this.
  private static final int MAX_TICKS = 64;

  /** The scale of what was seen so far, and of a deadline that counts as a timer unless it is 0. */
  static TimerScale of(ProtocolActivity activity, long deadline) {
    SortedSet<Long> lengths = new TreeSet<>(activity.timerLengths);
    lengths.addAll(activity.leaseLengths);
    if (deadline > 0) {
      lengths.add(deadline);
    }
    if (lengths.isEmpty()) {
      return NONE;
    }
    long longest = lengths.last();
    long tick =
        lengths.stream()
                .map(BigInteger::valueOf)
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .longValue()
            / 2;
    if (tick * MAX_TICKS < longest) {
      tick = leadingDigit(Math.max(1, Math.max(lengths.first() / 2, longest / MAX_TICKS)));
    }
    // A deadline may pass only at the tick after it, and a hold must last beyond that one.
    long outlasting = longest + (deadline > 0 ? 2 * tick : tick);
    return new TimerScale(
        tick, longest, activity.leaseLengths.isEmpty() ? outlasting : activity.leaseLengths.last());
  }

  /** The number rounded down to one digit and zeros. */
  private static long leadingDigit(long number) {
    return number < 10 ? number : 10 * leadingDigit(number / 10);
  }
}
