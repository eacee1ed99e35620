package dev.beforehand.checker.leases;

import dev.beforehand.checker.Hold;
import dev.beforehand.histories.AppliedFault;
import org.jspecify.annotations.Nullable;

/**
 * A part of a hold, in nanoseconds, over which the service either had or had not promised the lock
 * to the holder.
 *
 * @param expiry when the promise ends or ended; {@link #NEVER} if it has no end
 * @param fault for {@link LeaseStatus#SESSION_LOST}, the fault that may have ended the session
 */
record LeaseSegment(
    Hold hold, long from, long to, LeaseStatus status, long expiry, @Nullable AppliedFault fault) {
  static final long NEVER = Long.MAX_VALUE;

  enum LeaseStatus {
    PROMISED,
    /** Granted after the service had ended the waiter's lease, so the service answers for it. */
    GRANTED_AFTER_EXPIRY,
    /** Granted after a long wait to a client that nothing struck, so the service answers for it. */
    GRANTED_AFTER_WAIT,
    /** See {@link GrantsWithoutRoom}. */
    GRANTED_WITHOUT_ROOM,
    EXPIRED,
    /** Expired, though the driver was to renew it and no fault struck. */
    NOT_RENEWED,
    SESSION_LOST
  }

  boolean isPromised() {
    return status != LeaseStatus.EXPIRED
        && status != LeaseStatus.NOT_RENEWED
        && status != LeaseStatus.SESSION_LOST;
  }
}
