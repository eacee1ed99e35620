package dev.beforehand.faults.net;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.impl.Effect;
import dev.beforehand.impl.Input;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a process's journal. It is written before any message of its step leaves.
 *
 * @param step the step that was taken, if any
 * @param faults those of our own layer that took effect
 * @param refusal why the protocol cannot run as a real process
 */
record Entry(
    long time,
    @Nullable Taken step,
    List<AppliedFault> faults,
    @Nullable String refusal,
    Tally tally) {

  /** All that a step depends on, but for the state before it. */
  record Cause(Input input, long now) {}

  /**
   * A step.
   *
   * @param received the id of the message that was its input
   * @param state the state after it, for reports
   * @param error what its handler did wrong
   */
  record Taken(
      Cause cause,
      List<Effect> effects,
      @Nullable String received,
      @Nullable String state,
      @Nullable String error) {}

  /**
   * The counts that tell whether a run has settled.
   *
   * @param sent the messages to each process's present life
   * @param arrived the messages from each process's present life
   * @param held the messages and copies that a fault keeps waiting in this process
   * @param lateNanos the most that anything was late by with no fault to explain it
   */
  record Tally(
      long orders, List<Long> sent, List<Long> arrived, int held, int timers, long lateNanos) {

    static Tally zero(int nodes) {
      List<Long> none = Collections.nCopies(nodes, 0L);
      return new Tally(0, none, none, 0, 0, 0);
    }
  }

  /** The id of a process's message with this number. */
  static String messageId(int process, long number) {
    return "p" + process + "m" + number;
  }
}
