package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.histories.util.Durations;
import java.time.Duration;

/**
 * How a client that waits for the lock times its attempts. Waits are short, since a waiter that
 * sleeps through a fault tests nothing.
 *
 * @param usualWait how long an attempt may block
 * @param queues whether an attempt behind a holder that nothing has struck may block for long, so
 *     that it keeps its place in the lock's queue
 * @param between the time from a refusal to the next attempt
 */
public record AttemptPace(Duration usualWait, boolean queues, DurationRange between) {
  private static final DurationRange BRISK =
      new DurationRange(200 * Durations.MICROSECOND, 5 * Durations.MILLISECOND);

  public static AttemptPace forRun(Duration lease, boolean scripted) {
    return new AttemptPace(lease.dividedBy(2), scripted, BRISK);
  }

  /** Many cases run at once, so each asks seldom, but often enough to see a part of a lease. */
  public static AttemptPace forCut(Duration lease) {
    return new AttemptPace(
        lease.dividedBy(10), false, new DurationRange(lease.toNanos() / 40, lease.toNanos() / 20));
  }
}
