package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.MessageEnvelope;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.impl.step.Input;

/**
 * A message on the simulator's links. The receivers of a broadcast share one.
 *
 * @param number its place among the messages of its run, from 0
 * @param label its kind, such as ACK
 */
record SentMessage(int number, String label, Input.Deliver delivery, long sentAt) {

  /** The message under its id in the history, for the record of a fault that strikes it. */
  MessageEnvelope envelope() {
    return new MessageEnvelope(HistoryBuilder.messageId(number), delivery, sentAt);
  }
}
