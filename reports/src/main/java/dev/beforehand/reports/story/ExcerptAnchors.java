package dev.beforehand.reports.story;

import static dev.beforehand.reports.story.NarrativeStep.MAX_STEPS;

import dev.beforehand.checker.CausalGraph;
import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The events around which a long history is cropped to a {@link HistoryExcerpt}.
 *
 * @param events the events that it must show, the most important first
 * @param context how many of their neighbours it should show as well
 * @param focus which neighbours are worth showing
 */
record ExcerptAnchors(List<Integer> events, int context, Focus focus) {
  /** Which events are worth showing beside the anchors. */
  enum Focus {
    /** There is no violation, so one is as good as another. */
    ALL,
    /** All but repeats and messages to self. What follows a request shows why it waits. */
    NOT_ROUTINE,
    /** Of those, the ones that happened before an anchor. */
    CAUSAL_PAST,
    /** None but in a short history: the anchors are whole steps, and fill the story. */
    STEPS,
    /** None, however short the history is. */
    WITNESS_ONLY
  }

  // A turn is what a client does from its request to its release. Of a long one, so many events
  // from its start, and twice as many from its end.
  private static final int TURN_START = 5;
  private static final int OVERVIEW = 120;
  private static final int MAX_TRACED = 4;

  private static final int MAX_EVENTS_FOR_ROUNDS = 2000;

  /** A violation's events with their surroundings, and with the messages that set them off. */
  static ExcerptAnchors of(
      DisplayOrder order, WitnessExplanation explanation, List<FaultSpan> faults) {
    if (!order.history.hasMessages()) {
      return order.history.header().about().containsKey(Header.CUT)
          ? ofCut(order, explanation.anchors())
          : around(order, explanation.anchors());
    }
    List<Integer> anchors = new ArrayList<>(explanation.anchors());
    EventRelevance relevance = new EventRelevance(order);
    explanation.culprits.stream()
        .limit(MAX_TRACED)
        .forEach(event -> anchors.addAll(relevance.triggers(event)));
    Witness.Overlap overlap = explanation.overlap;
    if (overlap != null) {
      overlap
          .holds()
          .forEach(hold -> anchors.addAll(relevance.withFirstSend(hold.request().invoke())));
    }
    List<Integer> events = anchors.stream().distinct().toList();
    if (explanation.isByExpiredLease()) {
      return new ExcerptAnchors(events, 0, Focus.CAUSAL_PAST);
    }
    if (!explanation.waits.isEmpty()) {
      return new ExcerptAnchors(events, 30, Focus.NOT_ROUTINE);
    }
    if (order.history.size() <= MAX_EVENTS_FOR_ROUNDS) {
      BitSet past = relevance.causalPast(events);
      List<List<Integer>> rounds = relevance.rounds(events);
      if (rounds.size() > 1
          || explanation.stuck != History.NONE
          || !relevance.recoveries(past).isEmpty()) {
        return bySteps(order, explanation, events, rounds, faults);
      }
    }
    return new ExcerptAnchors(events, Math.max(6, 22 - events.size()), Focus.CAUSAL_PAST);
  }

  /**
   * A violation that took elections, recoveries or replication is told by whole steps of its causal
   * past, the most telling first, until the story is full.
   */
  private static ExcerptAnchors bySteps(
      DisplayOrder order,
      WitnessExplanation explanation,
      List<Integer> traced,
      List<List<Integer>> rounds,
      List<FaultSpan> faults) {
    History history = order.history;
    EventRelevance relevance = new EventRelevance(order);
    BitSet past = relevance.causalPast(traced);
    List<List<Integer>> latest = new ArrayList<>(rounds);
    Collections.reverse(latest);
    List<Integer> wanted = new ArrayList<>(explanation.anchors());
    wanted.addAll(explanation.background);
    past.stream()
        .filter(event -> history.type(event).isCrashOrRestart())
        .limit(MAX_STEPS / 4)
        .forEach(wanted::add);
    latest.stream().limit(MAX_STEPS / 2).forEach(round -> wanted.add(round.get(0)));
    // Where a round is won, and where each culprit was decided, come before the way there.
    latest.stream().filter(round -> round.size() > 2).forEach(round -> wanted.add(round.get(2)));
    explanation
        .anchors()
        .forEach(
            event ->
                relevance.triggers(event).stream()
                    .limit(EventRelevance.ROUND_TRIP + 1)
                    .forEach(wanted::add));
    wanted.addAll(relevance.recoveries(past));
    wanted.addAll(traced);
    latest.forEach(wanted::addAll);
    List<Integer> backwards =
        past.stream().boxed().sorted(Comparator.comparingInt(order::place).reversed()).toList();
    backwards.stream().filter(relevance::changesStateInStep).forEach(wanted::add);
    backwards.stream().filter(event -> !relevance.isRoutine(event)).forEach(wanted::add);

    long room =
        MAX_STEPS
            - Math.min(
                MAX_STEPS / 4,
                faults.stream().filter(span -> !span.isShownByEvents(history)).count());
    Set<Integer> chosen = new LinkedHashSet<>();
    for (int i = 0; i < wanted.size(); i++) {
      if (!chosen.contains(wanted.get(i))) {
        List<Integer> step = relevance.step(wanted.get(i));
        long rows = NarrativeBuilder.rows(history, step);
        if (rows > room && i >= explanation.anchors().size()) {
          break;
        }
        chosen.addAll(step);
        room -= rows;
      }
    }
    return new ExcerptAnchors(List.copyOf(chosen), 0, Focus.STEPS);
  }

  /** Of a case that cut a lock's exchange: the calls and the traffic up to the violation. */
  private static ExcerptAnchors ofCut(DisplayOrder order, List<Integer> events) {
    Set<String> routine = Set.of(Event.READ, Event.WRITE, Event.REFUSED);
    int last = events.stream().mapToInt(order::place).max().orElse(0);
    Stream<Integer> calls =
        IntStream.range(0, last)
            .mapToObj(order::eventAt)
            .filter(event -> !routine.contains(String.valueOf(order.history.f(event))));
    return new ExcerptAnchors(
        Stream.concat(events.stream(), calls).distinct().toList(), 0, Focus.WITNESS_ONLY);
  }

  /** The events with their surroundings. For the clients of a lock, those are their turns. */
  private static ExcerptAnchors around(DisplayOrder order, List<Integer> events) {
    if (order.history.hasMessages()) {
      return nearby(order, events);
    }
    List<Integer> anchors = new ArrayList<>(events);
    for (int event : events) {
      Optional<Hold> hold = holdAround(order, event);
      if (hold.isEmpty()) {
        return nearby(order, events);
      }
      anchors.addAll(eventsOfTurn(order.analysis.graph(), hold.get()));
    }
    return new ExcerptAnchors(anchors.stream().distinct().toList(), 0, Focus.ALL);
  }

  /** Where a history with no violation is most worth a look: a refusal, or the most contention. */
  static ExcerptAnchors withoutViolation(DisplayOrder order) {
    History history = order.history;
    EventSentences sentences = new EventSentences(order);
    int best = history.size() - 1;
    int most = 0;
    int fenced = History.NONE;
    PriorityQueue<Double> ends = new PriorityQueue<>();
    for (Operation call : order.operations) {
      if (sentences.isRefused(call)) {
        return around(
            order, fenced == History.NONE ? List.of(call.end()) : List.of(call.end(), fenced));
      }
      if (call.isOk()) {
        fenced = history.token(call.invoke()) == History.ABSENT ? fenced : call.end();
        while (!ends.isEmpty() && ends.element() < order.place(call.invoke())) {
          ends.remove();
        }
        ends.add(order.position(call.end()).place());
        if (ends.size() > most) {
          most = ends.size();
          best = call.invoke();
        }
      }
    }
    List<Integer> anchors = best < 0 ? List.of() : List.of(best);
    // With no witness to narrow it to a few processes, a short stretch has hardly a whole message.
    return history.hasMessages()
        ? new ExcerptAnchors(anchors, OVERVIEW, Focus.ALL)
        : nearby(order, anchors);
  }

  private static ExcerptAnchors nearby(DisplayOrder order, List<Integer> events) {
    // A row for each event goes down the page; a timeline has only the page's width.
    return new ExcerptAnchors(events, order.history.hasMessages() ? 24 : 16, Focus.ALL);
  }

  private static Optional<Hold> holdAround(DisplayOrder order, int event) {
    History history = order.history;
    return order.locks.stream()
        .flatMap(lock -> lock.holds().stream())
        .filter(hold -> history.process(hold.grant()) == history.process(event))
        .filter(hold -> hold.request().invoke() <= event && (hold.isOpen() || event <= hold.end()))
        .reduce((outer, inner) -> inner);
  }

  /** What the holder did from its request to its release. */
  private static List<Integer> eventsOfTurn(CausalGraph graph, Hold hold) {
    int[] all =
        IntStream.iterate(
                hold.request().invoke(),
                event -> event != History.NONE && (hold.isOpen() || event <= hold.end()),
                graph::next)
            .toArray();
    return IntStream.range(0, all.length)
        .filter(i -> i < TURN_START || i >= all.length - 2 * TURN_START || all[i] == hold.grant())
        .mapToObj(i -> all[i])
        .toList();
  }
}
