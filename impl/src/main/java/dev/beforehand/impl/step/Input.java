package dev.beforehand.impl.step;

import dev.beforehand.histories.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * Something that a runtime makes happen to a process, which causes one step. Inputs are values, so
 * they can be keys of a map.
 */
public sealed interface Input {

  /** The inputs that have no arguments. */
  enum Simple implements Input {
    /**
     * The process begins. It comes once, first, to {@link
     * dev.beforehand.impl.ProcessState#UNSTARTED}.
     */
    START,
    /** The client, which must be idle, asks for the lock or a stamp. */
    REQUEST,
    /** The client, which must hold the lock, gives it up. */
    RELEASE,
    /** The application does something that only ticks the clock. */
    LOCAL,
    CRASH,
    /** The process, which must be down, returns. */
    RESTART
  }

  /** The application sends a stamped message that the protocol never sees. */
  record SendAppMessage(int to) implements Input {}

  /** A message arrives, as some {@link Effect.Send} gave it. */
  record Deliver(int from, Object message, @Nullable Stamp stamp) implements Input {}

  /** A timer, which must be set, runs out. */
  record Timer(String name) implements Input {}
}
