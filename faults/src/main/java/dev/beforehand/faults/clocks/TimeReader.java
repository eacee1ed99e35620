package dev.beforehand.faults.clocks;

import static dev.beforehand.histories.util.Durations.DAY;
import static dev.beforehand.histories.util.Durations.HOUR;
import static dev.beforehand.histories.util.Durations.MILLISECOND;
import static dev.beforehand.histories.util.Durations.SECOND;

import dev.beforehand.faults.clocks.ClockStep.Kind;
import dev.beforehand.faults.run.PhysicalStart;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.util.Instants;
import dev.beforehand.impl.clocks.TellsTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.ToLongFunction;

/** Finds out how to read the time in a subject's stamps, by watching it at far-apart times. */
final class TimeReader {
  // Uneven, so that a mere counter does not rise in step with them.
  private static final List<Long> STEPS =
      List.of(41 * DAY + 7 * HOUR + 1234 * SECOND, 397 * DAY + 777 * SECOND, 113 * DAY + 5 * HOUR);
  // Room for stamps of whole seconds, and for a range that a clock reserves.
  private static final long MAX_ERROR_NANOS = 10 * SECOND;

  private TimeReader() {}

  /**
   * Gives the time in a stamp in nanoseconds since 1970, if those of the {@link #probes} tell one.
   */
  @SuppressWarnings("unchecked") // A clock is only ever given its own stamps.
  static Optional<ToLongFunction<Object>> find(ClockLog log) {
    List<ClockCall> calls = log.given;
    if (log.first != null && log.first.own() instanceof TellsTime<?> own) {
      return Optional.of(stamp -> Instants.clampedNanos(((TellsTime<Object>) own).timeOf(stamp)));
    }
    if (calls.isEmpty() || !log.refusals.isEmpty()) {
      return Optional.empty();
    }
    List<Object> stamps = calls.stream().map(ClockCall::given).toList();
    if (stamps.stream().allMatch(stamp -> instant(stamp).isPresent())) {
      return Optional.of(stamp -> Instants.clampedNanos(instant(stamp).orElse(Instant.EPOCH)));
    }
    ClockCall first = calls.get(0);
    ClockCall last = calls.get(calls.size() - 1);
    double least = leadingNumber(first.given());
    double slope =
        (double) (last.physicalNanos - first.physicalNanos) / (leadingNumber(last.given()) - least);
    ToLongFunction<Object> line =
        stamp ->
            toMillisecond((double) first.physicalNanos + slope * (leadingNumber(stamp) - least));
    boolean fits =
        calls.stream()
            .allMatch(
                call ->
                    Math.abs((double) line.applyAsLong(call.given()) - (double) call.physicalNanos)
                        < MAX_ERROR_NANOS);
    return fits ? Optional.of(line) : Optional.empty();
  }

  /** A plan in which each process is asked at far-apart times, and after a restart. */
  static ClockPlan probes(int nodes) {
    List<ClockStep> steps = new ArrayList<>();
    for (int process = 0; process < nodes; process++) {
      steps.add(ClockStep.of(Kind.STAMP, process, 2));
      for (long step : STEPS) {
        steps.add(ClockStep.of(Kind.SET_CLOCK, process, step));
        steps.add(ClockStep.of(Kind.WAIT, 0, SECOND));
        steps.add(ClockStep.of(Kind.STAMP, process, 2));
      }
      steps.add(ClockStep.of(Kind.RESTART, process, SECOND));
      steps.add(ClockStep.of(Kind.STAMP, process, 1));
    }
    return new ClockPlan(0, PhysicalStart.presentDay(0), steps);
  }

  /** A fitted line is no more exact than that. */
  private static long toMillisecond(double nanos) {
    return (long) (nanos + MILLISECOND / 2.0) / MILLISECOND * MILLISECOND;
  }

  private static Optional<Instant> instant(Object stamp) {
    return stamp instanceof UUID uuid
        ? Instants.ofUuid(uuid)
        : Optional.ofNullable(stamp instanceof Instant instant ? instant : null);
  }

  /** The most significant number of a stamp, or NaN, through which no line fits. */
  private static double leadingNumber(Object stamp) {
    if (stamp instanceof Stamp.Hybrid hybrid && hybrid.size() > 0) {
      return (double) hybrid.part(0);
    } else if (stamp instanceof Stamp.Scalar scalar) {
      return (double) scalar.value();
    }
    return stamp instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
