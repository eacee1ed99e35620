package dev.beforehand.impl.step;

import dev.beforehand.histories.Stamp;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Something that a process did in one step. The runtime delivers the messages and runs the timers,
 * and records all but the setting and cancelling of timers as events of the history.
 */
public sealed interface Effect {

  /** An operation is called, perhaps as one of the workload's final calls. */
  record Invoke(String f, @Nullable String key, @Nullable Object argument, boolean isFinal)
      implements Effect {}

  /**
   * An operation returns: with its result as the value, and for a lock with any token and lease.
   */
  record Ok(
      String f,
      @Nullable String key,
      @Nullable Object value,
      @Nullable Long token,
      @Nullable Long leaseNanos)
      implements Effect {}

  /** An operation fails. */
  record Fail(String f, @Nullable String key) implements Effect {}

  /** An operation ends, and nobody knows whether it takes effect. */
  record Info(String f, @Nullable String key) implements Effect {}

  /** A message leaves for one process, or for all others. */
  record Send(int to, Object message, @Nullable Stamp stamp) implements Effect {
    /** As {@code to}: every process but the sender. */
    public static final int ALL = -1;

    /** Whether the message that {@code sender} sends here goes to the process. */
    public boolean reaches(int sender, int process) {
      return to == ALL ? process != sender : process == to;
    }
  }

  /** The message that was the step's input is received. */
  record Receive(Object message, @Nullable Stamp stamp) implements Effect {}

  /** A local event; with a name, the running out of that timer. */
  record Local(@Nullable String timer, @Nullable Stamp stamp) implements Effect {}

  /** The process stops, and its timers with it. */
  record Crash() implements Effect {}

  /** The process returns. */
  record Restart() implements Effect {}

  /** The runtime must give {@link Input.Timer} after the delay, and drop any of the same name. */
  record SetTimer(String name, long delayNanos) implements Effect {
    // Just under Integer.MAX_VALUE milliseconds, the least that code commonly gives for never.
    private static final long NEVER_NANOS = Duration.ofDays(24).toNanos();

    /** Whether the delay is so long that no run should wait for it, or be fitted to it. */
    public boolean meansNever() {
      return delayNanos >= NEVER_NANOS;
    }
  }

  /** The runtime must drop this timer. */
  record CancelTimer(String name) implements Effect {}
}
