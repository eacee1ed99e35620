package dev.beforehand.faults.net.wire;

import dev.beforehand.histories.AppliedFault;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.Input;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a node's journal, the stream in which it reports to the coordinator. An entry is
 * written before any message of its step is sent, so no receipt can lack its send.
 *
 * @param step the step that was taken, if any
 * @param faults the faults that the node itself has applied since its last entry
 * @param refusal why the protocol cannot run as a real process
 */
public record JournalEntry(
    long time,
    @Nullable TakenStep step,
    List<AppliedFault> faults,
    @Nullable String refusal,
    NodeCounters counters) {

  /** Everything that a step depends on, apart from the state before it. */
  public record StepCause(Input input, long now, List<Integer> draws) {}

  /**
   * A step.
   *
   * @param received the id of the message that was its input
   * @param state the state after it, for reports
   * @param error what its handler did wrong
   */
  public record TakenStep(
      StepCause cause,
      List<Effect> effects,
      @Nullable String received,
      @Nullable String state,
      @Nullable String error) {}

  /**
   * The counts that tell whether a run has settled.
   *
   * @param sent the messages to each process's current incarnation
   * @param arrived the messages from each process's current incarnation
   * @param held the messages and copies that a fault keeps waiting in this process
   * @param lateNanos the most that anything was late by with no fault to explain it
   */
  public record NodeCounters(
      long commands, List<Long> sent, List<Long> arrived, int held, int timers, long lateNanos) {

    public static NodeCounters zero(int nodes) {
      List<Long> none = Collections.nCopies(nodes, 0L);
      return new NodeCounters(0, none, none, 0, 0, 0);
    }
  }

  /** The id of a process's message with this number. */
  public static String messageId(int process, long number) {
    return "p" + process + "m" + number;
  }
}
