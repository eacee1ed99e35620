package dev.beforehand.faults.run;

import static dev.beforehand.histories.util.Durations.DAY;
import static dev.beforehand.histories.util.Durations.MICROSECOND;
import static dev.beforehand.histories.util.Durations.MILLISECOND;
import static dev.beforehand.histories.util.Durations.SECOND;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.util.Instants;
import dev.beforehand.impl.step.StepFunction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The dates that physical clocks show, in nanoseconds since 1970: at the start, and after steps.
 */
public final class PhysicalStart {
  /** The longest that a clock is set back or forward. It is more than 2^32 milliseconds. */
  public static final long LONGEST_STEP_NANOS = 60 * DAY;

  // Fixed, so that a seed gives the same run on any day.
  private static final long EARLIEST_NANOS =
      Instants.clampedNanos(Instant.parse("2026-07-01T00:00:00Z"));
  private static final long SPAN_MILLIS = 500 * DAY / MILLISECOND;

  private PhysicalStart() {}

  /**
   * The start of a protocol's run. It is soon after 1970 unless the code expects real dates, since
   * protocols may multiply the time, and always late enough that no skew takes a clock below 0.
   */
  public static long of(StepFunction function, Scenario scenario) {
    long start =
        function.expectsRealDates() ? presentDay(scenario.seed()) : ActiveFaults.EPOCH_NANOS;
    List<Fault> skews =
        scenario.plan().stream().filter(any -> any.kind() == FaultKind.SKEW).toList();
    // Between the ends of skews a clock moves evenly, so it is lowest at one of them.
    for (Fault skew : skews) {
      for (long time : new long[] {skew.startNanos(), skew.endNanos() - 1, skew.endNanos()}) {
        long shown = time;
        for (Fault other : skews) {
          shown +=
              other.process() == skew.process() && other.isActiveAt(time)
                  ? other.offsetAt(time)
                  : 0;
        }
        start = Math.max(start, SECOND - shown);
      }
    }
    return start;
  }

  /** The plan with about half of its skews made steps of a microsecond to many days. */
  public static List<Fault> withLongSteps(List<Fault> plan, SplittableRandom random) {
    List<Fault> faults = new ArrayList<>(plan);
    faults.replaceAll(
        fault -> {
          if (fault.kind() != FaultKind.SKEW || random.nextBoolean()) {
            return fault;
          }
          long micros =
              Math.round(
                  StrictMath.pow((double) LONGEST_STEP_NANOS / MICROSECOND, random.nextDouble()));
          return fault.withStrength(
              (fault.amount() < 0 ? -micros : micros) * MICROSECOND, fault.rate());
        });
    return faults;
  }

  /** A whole millisecond of the present day, at which times need as many bits as real ones. */
  public static long presentDay(long seed) {
    return EARLIEST_NANOS + new SplittableRandom(~seed).nextLong(SPAN_MILLIS) * MILLISECOND;
  }
}
