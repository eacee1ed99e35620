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

  public long meanNanos() {
    return (minNanos + maxNanos) / 2;
  }
}
