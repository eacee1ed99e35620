package dev.beforehand.faults;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import java.util.SplittableRandom;

/** A range of durations to draw from uniformly, in whole microseconds above its minimum. */
public record DurationRange(long minNanos, long maxNanos) {
  public DurationRange {
    if (minNanos < 0 || maxNanos < minNanos) {
      throw new InputException("a span of time runs from " + minNanos + " to " + maxNanos + " ns");
    }
  }

  public static DurationRange exactly(long nanos) {
    return new DurationRange(nanos, nanos);
  }

  public long draw(SplittableRandom random) {
    long steps = (maxNanos - minNanos) / Durations.MICROSECOND;
    return steps == 0 ? minNanos : minNanos + random.nextLong(steps + 1) * Durations.MICROSECOND;
  }

  /** From a quarter of a length to four times as much. */
  public static DurationRange around(long nanos) {
    return new DurationRange(nanos / 4, 4 * nanos);
  }

  /** Draws with each order of magnitude as likely as the next, and rounds to three digits. */
  public long drawLogUniform(SplittableRandom random) {
    double least = (double) Math.max(1, minNanos);
    long drawn = (long) (least * StrictMath.pow((double) maxNanos / least, random.nextDouble()));
    long unit = 1;
    while (drawn / unit >= 1000) {
      unit *= 10;
    }
    return drawn / unit * unit;
  }

  public DurationRange dividedBy(int divisor) {
    return new DurationRange(minNanos / divisor, maxNanos / divisor);
  }

  public long meanNanos() {
    return (minNanos + maxNanos) / 2;
  }
}
