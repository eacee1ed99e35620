package dev.beforehand.checker;

import dev.beforehand.histories.AppliedFault;
import org.jspecify.annotations.Nullable;

/**
 * A part of a hold, in nanoseconds, over which the service either had or had not promised the lock
 * to the holder.
 *
 * @param edge when the promise ends or ended; {@link #NEVER} if it has no end
 * @param fault for {@link Standing#CUT_OFF}, the fault that may have ended the session
 */
record Stretch(
    Hold hold, long from, long to, Standing standing, long edge, @Nullable AppliedFault fault) {
  static final long NEVER = Long.MAX_VALUE;

  enum Standing {
    PROMISED,
    /** Granted after the service had ended the waiter's lease, so the service answers for it. */
    VOID,
    EXPIRED,
    CUT_OFF
  }

  boolean isPromised() {
    return standing == Standing.PROMISED || standing == Standing.VOID;
  }
}
