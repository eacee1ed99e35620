package dev.beforehand.faults.net;

/**
 * The clock of a run: the machine's monotonic one, from an origin and in slow motion. Protocols,
 * plans and histories all see this time.
 *
 * @param origin the {@link System#nanoTime} of the start
 * @param slowdown how many real seconds one second takes
 */
record Pace(long origin, int slowdown) {
  long now() {
    return Math.max(0, System.nanoTime() - origin) / slowdown;
  }

  long nanoTimeOf(long time) {
    return origin + time * slowdown;
  }
}
