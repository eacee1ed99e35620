package dev.beforehand.reports.order;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.PlainValues;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Finds a process's state before and after an event, as text. A recorder writes the state when a
 * handler is done, but the change is shown at the receipt that caused it, and not at the last
 * reply.
 */
public final class RecordedStates {
  private static final int MAX_DISTANCE = 1_000;

  /** The events that a handler causes, as against those that it handles. */
  public static final Set<EventType> EFFECTS = Set.of(EventType.SEND, EventType.OK, EventType.FAIL);

  private final History history;
  private final CausalGraph graph;

  public RecordedStates(DisplayOrder order) {
    history = order.history;
    graph = order.analysis.graph();
  }

  /** Whether the history is of handlers whose states are recorded, as its first events show. */
  public boolean areOfHandlers() {
    return history.isFromRuntime()
        && IntStream.range(0, Math.min(history.size(), MAX_DISTANCE))
            .anyMatch(event -> !recorded(event).isEmpty());
  }

  /** The state that the event leads to, or nothing. */
  public String after(int event) {
    if (history.type(event) != EventType.RECEIVE) {
      return recorded(event);
    }
    return first(
        IntStream.iterate(event, e -> e == event || follows(e, event), graph::next),
        this::recorded);
  }

  /** The last state that is known before the event, or nothing. */
  public String before(int event) {
    return first(
        IntStream.iterate(graph.previous(event), e -> e != History.NONE, graph::previous),
        this::after);
  }

  /** The state of the event's process once it has happened, or nothing. */
  public String at(int event) {
    String after = after(event);
    return after.isEmpty() ? before(event) : after;
  }

  /** Whether the event can be an effect of handling the receipt. */
  private boolean follows(int event, int receipt) {
    return event != History.NONE
        && history.time(event) == history.time(receipt)
        && EFFECTS.contains(history.type(event));
  }

  private static String first(IntStream events, IntFunction<String> state) {
    return events
        .limit(MAX_DISTANCE)
        .mapToObj(state)
        .filter(s -> !s.isEmpty())
        .findFirst()
        .orElse("");
  }

  private String recorded(int event) {
    Object state = history.event(event).extra().get(Event.STATE);
    return state == null ? "" : PlainValues.text(state);
  }
}
