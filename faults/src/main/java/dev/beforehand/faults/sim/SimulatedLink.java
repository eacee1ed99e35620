package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.MessageEnvelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * One directed link of the simulator: the messages in flight on it, and those delivered, which a
 * fault may deliver again.
 */
final class SimulatedLink {

  final ArrayDeque<MessageEnvelope> inFlight = new ArrayDeque<>(4);
  final List<MessageEnvelope> delivered = new ArrayList<>();

  /** How many messages are ahead of this one, which is in flight. */
  @SuppressWarnings("ReferenceEquality")
  int positionOf(MessageEnvelope message) {
    int position = 0;
    for (Iterator<MessageEnvelope> ahead = inFlight.iterator(); ahead.next() != message; ) {
      position++;
    }
    return position;
  }

  /** How many messages the link has delivered since this one. */
  @SuppressWarnings("ReferenceEquality")
  int deliveredSince(MessageEnvelope message) {
    int count = 0;
    while (delivered.get(delivered.size() - 1 - count) != message) {
      count++;
    }
    return count;
  }

  /** Takes the message that has this many ahead of it off the link. */
  MessageEnvelope take(int position) {
    Iterator<MessageEnvelope> messages = inFlight.iterator();
    MessageEnvelope message = messages.next();
    for (int i = 0; i < position; i++) {
      message = messages.next();
    }
    messages.remove();
    return message;
  }
}
