package dev.beforehand.faults.sim;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * One directed link of the simulator: the messages in flight on it, and those delivered, which a
 * fault may deliver again.
 */
final class SimulatedLink {

  final ArrayDeque<SentMessage> inFlight = new ArrayDeque<>(4);
  final List<SentMessage> delivered = new ArrayList<>();

  /** How many messages are ahead of this one, which is in flight. */
  @SuppressWarnings("ReferenceEquality")
  int positionOf(SentMessage message) {
    if (inFlight.peekFirst() == message) {
      return 0;
    }
    int position = 0;
    for (Iterator<SentMessage> ahead = inFlight.iterator(); ahead.next() != message; ) {
      position++;
    }
    return position;
  }

  /** How many messages the link has delivered since this one. */
  @SuppressWarnings("ReferenceEquality")
  int deliveredSince(SentMessage message) {
    int count = 0;
    while (delivered.get(delivered.size() - 1 - count) != message) {
      count++;
    }
    return count;
  }

  /** Takes the message that has this many ahead of it off the link. */
  SentMessage take(int position) {
    if (position == 0) {
      return inFlight.removeFirst();
    }

    Iterator<SentMessage> messages = inFlight.iterator();
    SentMessage message = messages.next();
    for (int i = 0; i < position; i++) {
      message = messages.next();
    }
    messages.remove();
    return message;
  }
}
