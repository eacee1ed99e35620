package dev.beforehand.faults.run;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.Effect;

/**
 * How long a run may go on with no fault and no grant before a waiting client counts as stuck. It
 * grows with the run's latency, delays and timers.
 */
public final class ProgressTimeout {
  /** The shortest timeout. */
  public static final long MIN_NANOS = 10 * Durations.SECOND;

  /** After the load, timers go on for at least this long. */
  public static final long GRACE_NANOS = Durations.SECOND / 5;

  private static final long MAX_NANOS = 30 * 24 * 3600 * Durations.SECOND;

  private long nanos;

  public ProgressTimeout(Scenario scenario) {
    nanos = Math.max(MIN_NANOS, 100 * scenario.latency().maxNanos());
    for (Fault fault : scenario.plan()) {
      if (fault.kind() == FaultKind.DELAY
          || fault.kind() == FaultKind.REORDER
          || fault.kind() == FaultKind.DUPLICATE) {
        allowFor(fault.amount());
      }
    }
  }

  /** A protocol that waits for a long timer is not stuck, so the timeout grows with its timers. */
  private void allowFor(long waitNanos) {
    nanos = Math.max(nanos, 10 * Math.min(waitNanos, MAX_NANOS / 10));
  }

  /** Allows for the timer that an effect sets, or the lease that it grants. */
  public void observe(Effect effect) {
    if (effect instanceof Effect.SetTimer timer) {
      allowFor(timer.delayNanos());
    } else if (effect instanceof Effect.Ok ok && ok.leaseNanos() != null) {
      allowFor(ok.leaseNanos());
    }
  }

  public long nanos() {
    return nanos;
  }
}
