package dev.beforehand.explore.process;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.StepFunction;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Checks the clock condition one event at a time. Happened-before is made of steps within a process
 * and of messages, so it holds in a run if stamps grow along each of those.
 */
final class StepStampCheck {
  private StepStampCheck() {}

  /** The stamp of the effect's event, if it has one. */
  static @Nullable Stamp stampOf(Effect effect) {
    if (effect instanceof Effect.Send send) {
      return send.stamp();
    }
    if (effect instanceof Effect.Receive receipt) {
      return receipt.stamp();
    }
    return effect instanceof Effect.Local local ? local.stamp() : null;
  }

  /** The observations about an event that follows {@code last}, and receives {@code carried}. */
  static long observations(
      int process, Stamp stamp, @Nullable Stamp last, @Nullable Stamp carried) {
    long observed = Observation.STAMPED.bit;
    if ((last != null && !last.isBefore(stamp)) || (carried != null && !carried.isBefore(stamp))) {
      observed |= Observation.STAMP_NOT_RISING.bit | Observation.CLOCK_UNCHANGED.bit;
    }
    if (stamp instanceof Stamp.Vector vector
        && !isExact(StepFunction.name(process), vector, last, carried)) {
      observed |= Observation.INEXACT_VECTOR.bit;
    }
    return observed;
  }

  /**
   * Vectors never claim too much if each event raises its own entry and only passes the others on:
   * a vector that is above another then has that one's own entry from a chain of messages.
   */
  private static boolean isExact(
      String own, Stamp.Vector vector, @Nullable Stamp last, @Nullable Stamp carried) {
    for (Map.Entry<String, Long> entry : vector.entries().entrySet()) {
      String name = entry.getKey();
      if (!name.equals(own)
          && entry.getValue() > Math.max(entry(last, name), entry(carried, name))) {
        return false;
      }
    }
    return vector.get(own) > entry(last, own);
  }

  private static long entry(@Nullable Stamp stamp, String process) {
    return stamp instanceof Stamp.Vector vector ? vector.get(process) : 0;
  }
}
