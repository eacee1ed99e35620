package dev.beforehand.faults.net.wire;

/**
 * The clock of a real run: the machine's monotonic clock, counted from an origin and slowed down.
 * Protocols, plans and histories all see this time.
 *
 * @param origin the {@link System#nanoTime} of the start
 * @param slowdown how many real seconds one second takes
 */
public record RunClock(long origin, int slowdown) {
  public long now() {
    return Math.max(0, System.nanoTime() - origin) / slowdown;
  }

  public long nanoTimeOf(long time) {
    return origin + time * slowdown;
  }
}
