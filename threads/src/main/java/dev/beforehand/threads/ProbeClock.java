package dev.beforehand.threads;

import dev.beforehand.threads.rewrite.ObjectCopier;
import dev.beforehand.threads.rewrite.ProbeClockLoader;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in for the system's clock that moves on by a fixed step at each reading. It shows whether
 * code depends on that clock, and needs no agent. The code must be of the classes that this gives.
 */
public final class ProbeClock {
  private static final ThreadLocal<@Nullable ProbeClock> CURRENT = new ThreadLocal<>();

  private final Duration step;
  private Instant time = Instant.parse("2026-01-01T00:00:00Z");
  private @Nullable Throwable firstReading;

  public ProbeClock(Duration step) {
    this.step = step;
  }

  /** A deep copy of a user's object or class, whose code reads the probe clock. */
  public static Object copyIn(Object value) {
    return Objects.requireNonNull(ObjectCopier.copyIn(value, ProbeClockLoader::of));
  }

  /** Runs the code on this thread with this clock. */
  public <T> T during(Supplier<T> code) {
    CURRENT.set(this);
    try {
      return code.get();
    } finally {
      CURRENT.remove();
    }
  }

  /** The stack of the first reading, if there was one. */
  public Optional<Throwable> firstReading() {
    return Optional.ofNullable(firstReading);
  }

  /** With the methods that follow, what the code calls in place of the JDK. */
  public static long currentTimeMillis() {
    return now().toEpochMilli();
  }

  public static long nanoTime() {
    // Like the real one, it may overflow.
    Instant time = now();
    return time.getEpochSecond() * 1_000_000_000L + time.getNano();
  }

  public static Clock systemDefaultZone() {
    return system(ZoneId.systemDefault());
  }

  public static Clock systemUTC() {
    return system(ZoneOffset.UTC);
  }

  public static Clock system(ZoneId zone) {
    return new Clock() {
      @Override
      public Instant instant() {
        return now();
      }

      @Override
      public ZoneId getZone() {
        return zone;
      }

      @Override
      public Clock withZone(ZoneId other) {
        return system(other);
      }
    };
  }

  public static Instant now() {
    ProbeClock clock = CURRENT.get();
    if (clock == null) {
      return Instant.now();
    }
    if (clock.firstReading == null) {
      clock.firstReading = new Throwable();
    }
    clock.time = clock.time.plus(clock.step);
    return clock.time;
  }
}
