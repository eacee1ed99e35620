package dev.beforehand.reports.story;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.FaultSpan;
import dev.beforehand.reports.order.RecordedStates;
import dev.beforehand.reports.order.StateText;
import dev.beforehand.reports.story.MessageTrace.Fate;
import dev.beforehand.reports.story.NarrativeStep.Topic;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Builds the numbered steps of a narrative from an excerpt's events, faults, expired leases and
 * endless waits, and marks where events are left out.
 */
final class NarrativeBuilder {
  // A longer gap is not searched for what its events have in common.
  private static final int MAX_DESCRIBED_GAP = 200;
  private static final int MAX_LOG_LINES = 60;
  private static final Set<EventType> INPUTS =
      Set.of(EventType.INVOKE, EventType.RECEIVE, EventType.LOCAL, EventType.RESTART);
  private static final int MAX_DETAILS = 300;

  private final DisplayOrder order;
  private final History history;
  private final EventSentences sentences;
  private final HistoryExcerpt excerpt;
  private final List<MessageTrace> messages;
  private final RecordedStates states;
  private final StateText stateText;
  private final EventDetails details;
  private final Set<String> sharedFields;
  private final List<NarrativeStep> steps = new ArrayList<>();

  NarrativeBuilder(DisplayOrder order, HistoryExcerpt excerpt, List<MessageTrace> messages) {
    this.order = order;
    this.history = order.history;
    this.sentences = new EventSentences(order);
    this.excerpt = excerpt;
    this.messages = messages;
    this.states = new RecordedStates(order);
    this.stateText = new StateText(order);
    this.details = new EventDetails(order);
    this.sharedFields = details.sharedBy(excerpt.events);
  }

  List<NarrativeStep> build(
      WitnessExplanation explanation, List<FaultSpan> faults, List<HoldSpan> holds) {
    if (history.hasMessages() || states.areOfHandlers()) {
      addEventSteps();
    } else {
      addOperationSteps();
    }

    faults.forEach(span -> addNote(Topic.FAULT, span.from(), "", "Fault: " + span.clause()));
    for (HoldSpan span : holds) {
      String name = history.processName(span.hold().grant());
      span.expiry().ifPresent(end -> addNote(Topic.LAPSE, end, name, expiryClause(span)));
    }
    for (Witness.Wait wait : explanation.waits) {
      if (excerpt.hasLane(wait.request())) {
        String name = history.processName(wait.request());
        addNote(Topic.WAIT, order.end(), name, explanation.clause(wait));
      }
    }
    steps.sort(Comparator.comparing(NarrativeStep::position));
    addGaps();
    steps.sort(Comparator.comparing(NarrativeStep::position));
    int number = 0;
    for (int i = 0; i < steps.size(); i++) {
      steps.set(i, steps.get(i).numbered(steps.get(i).topic() == Topic.GAP ? 0 : ++number));
    }
    return steps;
  }

  private String expiryClause(HoldSpan span) {
    return sentences.who(span.hold().grant())
        + (span.expiresWhileWaiting()
            ? " has now waited as long as its lease lasts, so it can count on none of it"
            : "'s lease runs out, but it still acts as the holder");
  }

  private void addNote(Topic topic, AxisPosition at, String process, String clause) {
    steps.add(NarrativeStep.note(topic, at, process, Wording.sentence(clause), 0));
  }

  private void addEventSteps() {
    List<List<Integer>> groups = new ArrayList<>();
    for (int event : excerpt.events) {
      if (groups.isEmpty() || !continues(groups.get(groups.size() - 1), event)) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(event);
    }
    groups.forEach(group -> add(group.get(0), group, clause(group)));
  }

  /** A call and what it does at once read as one step, as long as that has one stamp. */
  private boolean continues(List<Integer> group, int event) {
    int first = group.get(0);
    int last = group.get(group.size() - 1);
    if (history.process(event) != history.process(last)
        || order.place(event) != order.place(last) + 1
        || (history.isStamped(event) && group.stream().anyMatch(history::isStamped))) {
      return false;
    }
    if (isFolded() && history.type(event) == EventType.SEND) {
      return INPUTS.contains(history.type(first)) || history.type(first) == EventType.SEND;
    }
    return history.type(first) == EventType.INVOKE
        && (sentences.is(event, EventType.OK, Event.RELEASE)
            || (group.size() == 1
                && (history.type(event) == EventType.SEND || holdsFromStart(first, event))));
  }

  /**
   * A story that is cropped or long tells an input and the messages that it sets off as one step.
   */
  private boolean isFolded() {
    return !excerpt.isWhole() || history.size() > NarrativeStep.MAX_STEPS;
  }

  /** The most steps that a handler's events take in a folded story. */
  static long rows(History history, List<Integer> events) {
    return 1
        + IntStream.range(1, events.size())
            .filter(
                i ->
                    history.type(events.get(i)) != EventType.SEND
                        || history.isStamped(events.get(i))
                        || (i > 1 && history.type(events.get(i - 1)) != EventType.SEND))
            .count();
  }

  private boolean holdsFromStart(int call, int grant) {
    return order.place(call) == 0
        && sentences.is(grant, EventType.OK, Event.ACQUIRE)
        && history.time(call) == history.time(grant);
  }

  private String clause(List<Integer> group) {
    int first = group.get(0);
    if (group.size() > 1 && holdsFromStart(first, group.get(1))) {
      return sentences.event(group.get(1)) + " as soon as it asks";
    }
    List<Integer> sends =
        group.stream().filter(event -> history.type(event) == EventType.SEND).toList();
    if (sends.isEmpty()) {
      return sentences.event(first);
    }
    return (sends.get(0) == first ? sentences.who(first) : sentences.event(first) + " and")
        + " "
        + sentences.sends(sends, this::isReceivedInExcerpt);
  }

  private boolean isReceivedInExcerpt(int send) {
    return messages.stream()
        .anyMatch(trace -> trace.send() == send && excerpt.shows(trace.receipt()));
  }

  private void addOperationSteps() {
    Set<Integer> described = new HashSet<>();
    for (Operation call : excerpt.operations) {
      boolean returned = call.end() != History.NONE && call.outcome() != Operation.Outcome.CRASHED;
      List<Integer> ends = returned ? List.of(call.invoke(), call.end()) : List.of(call.invoke());
      described.addAll(ends);
      // What counts of an acquire is when it was granted, however long it waited.
      int when = call.isOk() && call.f().equals(Event.ACQUIRE) ? call.end() : call.invoke();
      add(when, ends, sentences.operation(call));
    }
    excerpt.events.stream()
        .filter(event -> !described.contains(event))
        .forEach(event -> add(event, List.of(event), sentences.event(event)));
  }

  private void add(int when, List<Integer> events, String clause) {
    String after = "";
    for (int event : events) {
      after = states.after(event).isEmpty() ? after : states.after(event);
    }
    String before = after.isEmpty() ? "" : states.before(events.get(0));
    // In a step that tells of several messages, "it" could be any of them.
    boolean several =
        events.stream()
                .filter(
                    e -> history.type(e) == EventType.SEND || history.type(e) == EventType.RECEIVE)
                .count()
            > 1;
    long folded = events.stream().mapToLong(event -> StampFields.folded(history, event)).sum();
    String burst = "After " + TextFormat.number(folded) + " more in the same burst, ";
    steps.add(
        new NarrativeStep(
            0,
            Topic.EVENTS,
            order.position(when),
            history.processName(when),
            events,
            Wording.sentence(folded > 0 ? burst + clause : clause),
            events.stream()
                .flatMap(event -> faultsAt(event, several))
                .map(Wording::sentence)
                .distinct()
                .toList(),
            stateText.change(before, after),
            Wording.clip(details.ofStep(events, sharedFields), MAX_DETAILS),
            events.stream().flatMap(details::logged).limit(MAX_LOG_LINES).toList(),
            0));
  }

  private Stream<String> faultsAt(int event, boolean named) {
    String it = named ? "The " + sentences.message(event) : "It";
    List<String> clauses = new ArrayList<>();
    for (MessageTrace trace : messages) {
      if (trace.overtakenBy() == event) {
        clauses.add(it + " has overtaken the earlier " + sentences.message(trace.send()));
      } else if (trace.receipt() == event && trace.fate() == Fate.DUPLICATE) {
        clauses.add(it + " is a duplicate: this message has arrived before");
      } else if (trace.receipt() == event && trace.fate() == Fate.OVERTAKEN) {
        clauses.add(it + " is late: " + sentences.message(trace.overtakenBy()) + " overtook it");
      }
    }
    List<String> lost = targets(event, Fate.LOST);
    if (!lost.isEmpty()) {
      clauses.add(it + " is lost: it never reaches " + Wording.list(lost));
    }
    List<String> down = targets(event, Fate.RECEIVER_DOWN);
    if (!down.isEmpty()) {
      clauses.add(
          history.to(event).isEmpty()
              ? "Nobody receives it, which a crash may explain"
              : it + " is not received by " + Wording.list(down) + ", which crashed");
    }
    return clauses.stream();
  }

  private List<String> targets(int send, Fate fate) {
    return messages.stream()
        .filter(trace -> trace.send() == send && trace.fate() == fate)
        .map(MessageTrace::targetInWords)
        .toList();
  }

  /** Marks all that is left out between one step and the next, so the gaps add up to the whole. */
  private void addGaps() {
    int from = 0;
    for (NarrativeStep step : List.copyOf(steps)) {
      int to = Math.max(from, (int) Math.ceil(step.position().place()));
      addGap(from, to);
      from = to;
    }
    addGap(from, order.size());
  }

  private void addGap(int from, int to) {
    int[] hidden =
        IntStream.range(from, to).map(order::eventAt).filter(e -> !excerpt.shows(e)).toArray();
    if (hidden.length > 0) {
      boolean routine =
          history.hasMessages()
              && hidden.length <= MAX_DESCRIBED_GAP
              && IntStream.of(hidden).allMatch(new EventRelevance(order)::isRoutine);
      String clause =
          TextFormat.count(hidden.length, "event")
              + " left out"
              + (routine ? ": only repeats or messages to self" : "");
      AxisPosition at = order.position(hidden[0]);
      steps.add(NarrativeStep.note(Topic.GAP, at, "", Wording.sentence(clause), hidden.length));
    }
  }
}
