package dev.beforehand.faults.run;

import static dev.beforehand.histories.util.Durations.DAY;
import static dev.beforehand.histories.util.Durations.MILLISECOND;

import dev.beforehand.histories.util.Instants;
import java.time.Instant;
import java.util.SplittableRandom;

/** Says what physical clocks show at the start of a run, in nanoseconds since 1970. */
public final class PhysicalStart {
  /** The longest that a clock is set back or forward. It is more than 2^32 milliseconds. */
  public static final long LONGEST_STEP_NANOS = 60 * DAY;

  // Fixed, so that a seed gives the same run on any day.
  private static final long EARLIEST_NANOS =
      Instants.clampedNanos(Instant.parse("2026-07-01T00:00:00Z"));
  private static final long SPAN_MILLIS = 500 * DAY / MILLISECOND;

  private PhysicalStart() {}

  /** A whole millisecond of the present day, at which times need as many bits as real ones. */
  public static long presentDay(long seed) {
    return EARLIEST_NANOS + new SplittableRandom(~seed).nextLong(SPAN_MILLIS) * MILLISECOND;
  }
}
