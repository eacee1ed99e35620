package dev.beforehand.faults.live;

import dev.beforehand.histories.util.Durations;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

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

  /** Like {@link Future#get(long, TimeUnit)}, with the limit measured on a stopwatch. */
  public static <T> T await(Future<T> task, Duration limit)
      throws InterruptedException, ExecutionException, TimeoutException {
    Stopwatch waited = new Stopwatch();
    while (true) {
      try {
        return task.get(
            Math.min(limit.toNanos() - waited.nanos(), LONGEST_STEP_NANOS / 2),
            TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        if (waited.nanos() >= limit.toNanos()) {
          throw e;
        }
      }
    }
  }
}
