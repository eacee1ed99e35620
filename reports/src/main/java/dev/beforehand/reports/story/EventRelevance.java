package dev.beforehand.reports.story;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.RecordedStates;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Tells the events that a violation may rest on from those that a story can fold away. */
final class EventRelevance {
  /** How many triggers lead from the receipt of a reply back to the input that asked for it. */
  static final int ROUND_TRIP = 4;

  // How many of a process's earlier events are searched for one that an event repeats.
  private static final int MAX_LOOK_BACK = 60;
  private static final int MAX_TRIGGERS = 8;
  private static final int MAX_EFFECTS = 16;

  private final DisplayOrder order;
  private final History history;
  private final CausalGraph graph;
  private final RecordedStates states;

  EventRelevance(DisplayOrder order) {
    this.order = order;
    history = order.history;
    graph = order.analysis.graph();
    states = new RecordedStates(order);
  }

  /**
   * The event and what set it off, the latest first: the receipt that it answers, that message's
   * send, and so on back to a call or a timer.
   */
  List<Integer> triggers(int event) {
    return IntStream.iterate(event, e -> e != History.NONE, this::trigger)
        .limit(MAX_TRIGGERS)
        .boxed()
        .toList();
  }

  /**
   * The rounds that timeouts began before any of these events, such as elections. Each is a timer
   * that changed its process's state and its first message, and if an answer to that set off a
   * further message, the events that lead to it.
   */
  List<List<Integer>> rounds(List<Integer> events) {
    BitSet past = causalPast(events);
    Map<Integer, List<Integer>> rounds = new TreeMap<>();
    for (int send = past.nextSetBit(0); send >= 0; send = past.nextSetBit(send + 1)) {
      if (history.type(send) != EventType.SEND) {
        continue;
      }
      // At most: a timer, its message, the receipt, the answer, its receipt, and this send.
      List<Integer> chain = triggers(send);
      int timer = chain.get(chain.size() - 1);
      if (history.type(timer) != EventType.LOCAL || history.f(timer) == null) {
        continue;
      }
      List<Integer> round = rounds.get(timer);
      if (chain.size() == 2 && round == null && changesStateInStep(timer)) {
        rounds.put(timer, new ArrayList<>(List.of(timer, send)));
      } else if (chain.size() == 6
          && round != null
          && round.size() == 2
          && history.process(send) == history.process(timer)) {
        round.addAll(chain.subList(0, 4));
      }
    }
    return List.copyOf(rounds.values());
  }

  /** The timer of the last round that the event's process began before it and went on with. */
  Optional<Integer> lastRound(int event) {
    return rounds(List.of(event)).stream()
        .filter(
            round -> round.size() > 2 && history.process(round.get(0)) == history.process(event))
        .map(round -> round.get(0))
        .reduce((earlier, later) -> later);
  }

  /** The restarts among these events, each with the messages that it sets off and their replies. */
  List<Integer> recoveries(BitSet events) {
    return events.stream()
        .filter(
            event ->
                triggers(event).stream()
                    .limit(ROUND_TRIP + 1)
                    .anyMatch(e -> history.type(e).isCrashOrRestart()))
        .boxed()
        .toList();
  }

  /** A state is recorded with the last event of its step. */
  boolean changesStateInStep(int event) {
    return step(event).stream().anyMatch(this::changesState);
  }

  /** The call, and the message that it sends at once, if any. */
  List<Integer> withFirstSend(int call) {
    int next = graph.next(call);
    return next != History.NONE && history.type(next) == EventType.SEND
        ? List.of(call, next)
        : List.of(call);
  }

  /** Whether the event is part of an application's message, which is none of the protocol's. */
  boolean isApplicationMessage(int event) {
    return (history.type(event) == EventType.SEND || history.type(event) == EventType.RECEIVE)
        && Event.APPLICATION.equals(history.f(event));
  }

  /** The input of the handler that the event is part of, and that handler's effects. */
  List<Integer> step(int event) {
    int input = RecordedStates.EFFECTS.contains(history.type(event)) ? trigger(event) : event;
    if (input == History.NONE) {
      return List.of(event);
    }
    List<Integer> events =
        IntStream.iterate(
                input,
                e ->
                    e == input
                        || (e != History.NONE && RecordedStates.EFFECTS.contains(history.type(e))),
                graph::next)
            .limit(MAX_EFFECTS)
            .boxed()
            .toList();
    return events.contains(event) ? events : List.of(event);
  }

  /** What set the event off: the input of its handler, or for a receipt its send. */
  int trigger(int event) {
    if (!RecordedStates.EFFECTS.contains(history.type(event))) {
      return history.sendOf(event);
    }
    int input = graph.previous(event);
    while (input != History.NONE && RecordedStates.EFFECTS.contains(history.type(input))) {
      input = graph.previous(input);
    }
    return input;
  }

  /** The events that happened before any of these, and these themselves. */
  BitSet causalPast(List<Integer> events) {
    BitSet past = new BitSet();
    events.forEach(past::set);
    for (int place = order.size() - 1; place >= 0; place--) {
      if (past.get(order.eventAt(place))) {
        order.causes(order.eventAt(place)).forEach(past::set);
      }
    }
    return past;
  }

  /** Whether the event is part of a message to self, or is a repeat that changes no state. */
  boolean isRoutine(int event) {
    int send = history.sendOf(event);
    int next = graph.next(event);
    return switch (history.type(event)) {
      case SEND ->
          isToSelf(event)
              || (repeats(event) && !changesState(event) && !changesState(trigger(event)));
      case RECEIVE ->
          history.process(send) == history.process(event)
              || (repeats(send) && repeats(event) && !changesState(event));
      case LOCAL ->
          order.causes(event).allMatch(cause -> cause == graph.previous(event))
              && (repeats(event)
                  || (next != History.NONE
                      && history.type(next) == EventType.SEND
                      && !isToSelf(next)
                      && isRoutine(next)))
              && !changesState(event);
      default -> false;
    };
  }

  private boolean isToSelf(int send) {
    return history.to(send).equals(List.of(history.processName(send)));
  }

  private boolean changesState(int event) {
    String after = event == History.NONE ? "" : states.after(event);
    return !after.isEmpty() && !after.equals(states.before(event));
  }

  /** Whether its process has done the same since its last call or restart. */
  private boolean repeats(int event) {
    int earlier = graph.previous(event);
    for (int i = 0; i < MAX_LOOK_BACK && earlier != History.NONE; i++) {
      EventType type = history.type(earlier);
      if (type == EventType.INVOKE || type == EventType.RESTART) {
        return false;
      }
      if (type == history.type(event) && isAlike(earlier, event)) {
        return true;
      }
      earlier = graph.previous(earlier);
    }
    return false;
  }

  private boolean isAlike(int a, int b) {
    if (history.type(a) == EventType.RECEIVE) {
      int first = history.sendOf(a);
      int second = history.sendOf(b);
      return history.process(first) == history.process(second) && isAlike(first, second);
    }
    // A retry may carry a new deadline. Only recorded states can show that this changes nothing.
    return Objects.equals(history.f(a), history.f(b))
        && history.to(a).equals(history.to(b))
        && (Objects.equals(history.value(a), history.value(b))
            || (history.type(a) == EventType.SEND && !states.before(b).isEmpty()));
  }
}
