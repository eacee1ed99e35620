package dev.beforehand.impl;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.Timestamp;

/**
 * A message as it arrives.
 *
 * @param from the sender
 * @param stamp what the sender's clock said of the send
 */
public record Received<M>(int from, M message, Stamp stamp) {

  /** What the sender's clock said of the send. */
  @Override
  public Stamp stamp() {
    // The model checker passes null to find out whether a handler asks for the stamp.
    return requireNonNull(stamp);
  }

  /** The send's place in Lamport's total order. */
  public Timestamp timestamp() {
    return new Timestamp(stamp(), from);
  }
}
