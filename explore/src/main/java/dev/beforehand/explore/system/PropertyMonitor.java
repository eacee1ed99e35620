package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.store.SuccessorBuffer;

/**
 * Judges a property during the search, state by state and step by step. What it must remember of a
 * run it keeps in slots of the system state, which it reserves in the {@link StateSchema}, so one
 * monitor serves all threads.
 *
 * <p>A monitor can follow causality by putting <em>marks</em>, which are bits, on messages. The
 * protocol never sees them. At most one monitor of a search may use marks.
 *
 * <p>{@link SleepSets} rely on this: a step that leaves its client's phase as it is, and makes no
 * call, commutes with any step of another process.
 */
interface PropertyMonitor {

  /** The mask of observations that the monitor adds to those already made of a state. */
  default long onState(ParentState state, long observed) {
    return 0;
  }

  /**
   * Updates the draft for a step, before its messages are sent, and reports observations to it.
   *
   * @param carried the marks of the message that the step receives, or 0
   */
  default void onStep(
      ParentState parent, int process, LocalTransition step, int carried, SuccessorBuffer draft) {}

  /** Updates the draft as discrete time leaves an instant, whose events count as concurrent. */
  default void onTimePassing(ParentState parent, long nanos, SuccessorBuffer draft) {}

  /**
   * The marks for a message of the step that was just shown.
   *
   * @param beforeGrant whether the step sends it and then grants the lock
   */
  default int marksToSend(int process, boolean beforeGrant, SuccessorBuffer draft) {
    return 0;
  }

  /** An estimate of the memory that the monitor takes outside the states. */
  default long bytes() {
    return 0;
  }
}
