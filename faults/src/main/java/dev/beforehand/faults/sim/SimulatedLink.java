package dev.beforehand.faults.sim;

import dev.beforehand.impl.step.Input;
import dev.beforehand.impl.step.MessageLabels;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The messages on the way from one process to another, and those that have arrived. */
final class SimulatedLink {
  /** A message that was sent. The receivers of a broadcast share one. */
  static final class SentMessage {
    final String id;
    final Input.Deliver input;

    SentMessage(String id, Input.Deliver input) {
      this.id = id;
      this.input = input;
    }

    String label() {
      return MessageLabels.label(input.message());
    }
  }

  final ArrayDeque<SentMessage> inFlight = new ArrayDeque<>(4);
  final List<SentMessage> delivered = new ArrayList<>();

  /** How many messages are ahead of this one, which is in flight. */
  @SuppressWarnings("ReferenceEquality")
  int positionOf(SentMessage message) {
    int position = 0;
    for (Iterator<SentMessage> ahead = inFlight.iterator(); ahead.next() != message; ) {
      position++;
    }
    return position;
  }

  /** Takes the message that has this many ahead of it off the link. */
  SentMessage take(int position) {
    if (position == 0) {
      return inFlight.removeFirst();
    }
    SentMessage message = inFlight.stream().skip(position).findFirst().orElseThrow();
    inFlight.remove(message);
    return message;
  }
}
