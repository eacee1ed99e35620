package dev.beforehand.impl.step;

import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.ProcessState;
import org.jspecify.annotations.Nullable;

/**
 * Something that a runtime makes happen to a process, which causes one step. Inputs are values, so
 * they can be keys of a map.
 */
public sealed interface Input {

  /**
   * Whether this input can come to the process now. Whether a message is there to deliver is the
   * runtime's affair.
   */
  default boolean isEnabledIn(ProcessState process) {
    ProcessState.Phase phase = process.phase();
    if (this == Simple.START || this == Simple.RESTART) {
      return phase == ProcessState.Phase.DOWN;
    }
    if (this == Simple.REQUEST || this == Simple.RELEASE) {
      return phase
              == (this == Simple.REQUEST ? ProcessState.Phase.IDLE : ProcessState.Phase.HOLDING)
          && !process.client().next().isEmpty();
    }
    if (this instanceof Call call) {
      return phase != ProcessState.Phase.DOWN && call.choice() < process.client().next().size();
    }
    if (this instanceof FinalCall) {
      return phase == ProcessState.Phase.IDLE;
    }
    if (this == Simple.GIVE_UP) {
      return phase == ProcessState.Phase.WAITING;
    }
    return this instanceof Timer timer
        ? process.timers().contains(timer.name())
        : phase != ProcessState.Phase.DOWN;
  }

  /** The inputs that have no arguments. */
  enum Simple implements Input {
    /**
     * The process begins. It comes once, first, to {@link
     * dev.beforehand.impl.ProcessState#UNSTARTED}.
     */
    START,
    /** The client, which must be idle, makes the first call that its workload offers. */
    REQUEST,
    /** The client, which must hold something, makes the first call that its workload offers. */
    RELEASE,
    /** The application does something that only ticks the clock. */
    LOCAL,
    CRASH,
    /** The process, which must be down, returns. */
    RESTART,
    /** The client, which must be waiting, times out. The protocol is not told. */
    GIVE_UP
  }

  /** The client makes the call that has this place among those that its workload offers. */
  record Call(int choice) implements Input {}

  /** The idle client makes the call that has this place among its workload's final calls. */
  record FinalCall(int index) implements Input {}

  /** The application sends a stamped message that the protocol never sees. */
  record SendAppMessage(int to) implements Input {}

  /** A message arrives, as some {@link Effect.Send} gave it. */
  record Deliver(int from, Object message, @Nullable Stamp stamp) implements Input {}

  /** A timer, which must be set, runs out. */
  record Timer(String name) implements Input {}
}
