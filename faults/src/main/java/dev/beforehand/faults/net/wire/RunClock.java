package dev.beforehand.faults.net.wire;

/**
 * The clock of a run: the machine's monotonic one, from an origin and in slow motion. Protocols,
 * plans and histories all see this time.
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
