package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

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
    return isShortlyBefore(update, source) && !future(update, source).get(source);
  }

  /**
   * The first message that follows from the update, and that was sent to the event's process but
   * has not arrived by that event.
   */
  OptionalInt lateMessage(Operation update, int event) {
    if (!isShortlyBefore(update, event)) {
      return OptionalInt.empty();
    }
    BitSet future = future(update, event);
    Set<Integer> arrived =
        future.stream()
            .filter(other -> history.process(other) == history.process(event))
            .mapToObj(history::sendOf)
            .collect(Collectors.toSet());
    return future.stream()
        .filter(send -> history.process(send) != history.process(event))
        .filter(send -> history.to(send).contains(history.processName(event)))
        .filter(send -> !arrived.contains(send))
        .findFirst();
  }

  private boolean isShortlyBefore(Operation update, int event) {
    int distance = order.place(event) - order.place(update.invoke());
    return distance > 0 && distance < MAX_DISTANCE;
  }

  /** The update's call and what happened after it, as far as the event. */
  private BitSet future(Operation update, int until) {
    BitSet future = new BitSet();
    future.set(update.invoke());
    for (int place = order.place(update.invoke()); place <= order.place(until); place++) {
      if (order.causes(order.eventAt(place)).anyMatch(future::get)) {
        future.set(order.eventAt(place));
      }
    }
    return future;
  }
}
