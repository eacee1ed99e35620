package dev.beforehand.faults.live;

import dev.beforehand.histories.util.Durations;

/**
 * Measures how long the harness has waited for the system under test. Time in which this JVM stood
 * still does not count, since no answer could have been taken then. It must be read at least every
 * 100 ms.
 */
public final class Stopwatch {
  private static final long LONGEST_STEP_NANOS = 100 * Durations.MILLISECOND;

  private long lastRead = System.nanoTime();
  private long nanos;

  public long nanos() {
    long now = System.nanoTime();
    nanos += Math.min(now - lastRead, LONGEST_STEP_NANOS);
    lastRead = now;
    return nanos;
  }
}
