package dev.beforehand.faults.clocks;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** One request for a stamp, and what became of it. A burst makes many, so it has plain fields. */
final class ClockCall {
  /** The number of its step in the plan. */
  final int step;

  final ClockStep.Kind kind;
  final int process;

  final boolean bySecondThread;

  /** For a receipt, the send of its message. */
  @Nullable ClockCall send;

  // Its places among the beginnings and ends of all calls, and their times.
  int beginOrder;
  int endOrder;
  long beginNanos;
  long endNanos;

  /** What the process's physical clock showed at the end. */
  long physicalNanos;

  @Nullable Object stamp;

  /** Why it has no stamp. */
  @Nullable String refusal;

  /** Whether the history has it. */
  boolean shown;

  ClockCall(
      int step,
      ClockStep.Kind kind,
      int process,
      boolean bySecondThread,
      @Nullable ClockCall send) {
    this.step = step;
    this.kind = kind;
    this.process = process;
    this.bySecondThread = bySecondThread;
    this.send = send;
  }

  /** Trades what it received and what it got with a call that it overlapped. */
  void swapWith(ClockCall other) {
    Object ownStamp = stamp;
    ClockCall ownSend = send;
    stamp = other.stamp;
    send = other.send;
    other.stamp = ownStamp;
    other.send = ownSend;
  }

  /** The stamp of a call that has one. */
  Object given() {
    return requireNonNull(stamp);
  }
}
