package dev.beforehand.faults.sim;

import dev.beforehand.impl.Input;
import dev.beforehand.impl.Messages;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The messages on the way from one process to another, and those that have arrived. */
final class Link {
  /** A message that was sent. The receivers of a broadcast share one. */
  static final class Envelope {
    final String id;
    final Input.Deliver input;

    Envelope(String id, Input.Deliver input) {
      this.id = id;
      this.input = input;
    }

    String label() {
      return Messages.label(input.message());
    }
  }

  final ArrayDeque<Envelope> inFlight = new ArrayDeque<>(4);
  final List<Envelope> delivered = new ArrayList<>();

  /** How many messages are ahead of this one, which is in flight. */
  @SuppressWarnings("ReferenceEquality")
  int positionOf(Envelope envelope) {
    int position = 0;
    for (Iterator<Envelope> ahead = inFlight.iterator(); ahead.next() != envelope; ) {
      position++;
    }
    return position;
  }

  /** Takes the message that has this many ahead of it off the link. */
  Envelope take(int position) {
    if (position == 0) {
      return inFlight.removeFirst();
    }
    Envelope envelope = inFlight.stream().skip(position).findFirst().orElseThrow();
    inFlight.remove(envelope);
    return envelope;
  }
}
