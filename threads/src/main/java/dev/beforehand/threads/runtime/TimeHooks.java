package dev.beforehand.threads.runtime;

/** The system's two clocks. */
public final class TimeHooks {
  // How much a reading counts towards a busy wait, beside one turn of a loop.
  private static final int NANO_TIME_WORK = 100;
  private static final int WALL_CLOCK_WORK = 500;

  private TimeHooks() {}

  public static long nanoTime() {
    SimulatedThread self = Carrier.current();
    if (self == null) {
      return System.nanoTime();
    }
    self.spin(NANO_TIME_WORK);
    return self.program.nanoTimeOrigin + self.scheduler.nowNanos;
  }

  public static long currentTimeMillis() {
    SimulatedThread self = Carrier.current();
    return self == null ? System.currentTimeMillis() : Math.floorDiv(read(self), 1_000_000L);
  }

  /** Follows the JDK's reading for {@code java.time}: nanoseconds since so many seconds. */
  public static long nanosSince(long seconds, long real) {
    SimulatedThread self = Carrier.current();
    return self == null ? real : read(self) - seconds * 1_000_000_000L;
  }

  static long wallNanos(SimulatedThread self) {
    self.scheduler.throwIfStopped();
    return self.program.wallClock.applyAsLong(self.scheduler.nowNanos);
  }

  private static long read(SimulatedThread self) {
    self.spin(WALL_CLOCK_WORK);
    long nanos = wallNanos(self);
    long delay = self.program.delayAfterClockRead.getAsLong();
    if (delay > 0 && self.unswitchable == 0) {
      self.holdUp(delay);
    }
    return nanos;
  }
}
