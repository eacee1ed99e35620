package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;

/**
 * Where the answer of an operation came from, in a history with messages. It explains a stale read.
 */
final class AnswerOrigin {
  // Further back than this, nothing is claimed.
  private static final int MAX_DISTANCE = 100_000;

  /** The events that set each other off and end in the operation's return, the earliest first. */
  final List<Integer> path;

  /**
   * The send of the last message that the caller needed, or the return itself if it needed none.
   */
  final int source;

  private final DisplayOrder order;
  private final History history;

  AnswerOrigin(DisplayOrder order, Operation call) {
    this.order = order;
    history = order.history;
    List<Integer> triggers = new ArrayList<>(new EventRelevance(order).triggers(call.end()));
    source =
        triggers.stream()
            .filter(
                event ->
                    history.type(event) == EventType.SEND
                        && history.process(event) != history.process(call.end()))
            .findFirst()
            .orElse(call.end());
    Collections.reverse(triggers);
    path = triggers;
  }

  /** Whether the update was called before the answer was given, but did not happen before it. */
  boolean isUnawareOf(Operation update) {
    int distance = order.place(source) - order.place(update.invoke());
    return distance > 0 && distance < MAX_DISTANCE && !futureUntilAnswer(update).get(source);
  }

  /**
   * The first message that would have told the answering process of an update that it is unaware
   * of.
   */
  OptionalInt lateMessage(Operation update) {
    return futureUntilAnswer(update).stream()
        .filter(event -> history.to(event).contains(history.processName(source)))
        .findFirst();
  }

  private BitSet futureUntilAnswer(Operation update) {
    BitSet future = new BitSet();
    future.set(update.invoke());
    for (int place = order.place(update.invoke()); place <= order.place(source); place++) {
      if (order.causes(order.eventAt(place)).anyMatch(future::get)) {
        future.set(order.eventAt(place));
      }
    }
    return future;
  }
}
