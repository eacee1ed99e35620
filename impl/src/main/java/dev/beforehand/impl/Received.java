package dev.beforehand.impl;

import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;

/**
 * A message as it arrives.
 *
 * @param from the sender
 * @param stamp what the sender's clock said of the send
 */
public record Received<M>(int from, M message, Stamp stamp) {

  /** The send's place in Lamport's total order. */
  public Timestamp timestamp() {
    return new Timestamp(stamp, from);
  }
}
