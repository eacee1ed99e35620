package dev.beforehand.reports;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.reports.Flight.Fate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells an excerpt in numbered steps. */
final class Narrator {
  // A timeline leaves out events all along, so only a real jump is marked.
  private static final int TIMELINE_GAP = 40;
  private static final int MAX_STATE = 300;

  private final Chronicle chronicle;
  private final History history;
  private final Excerpt excerpt;
  private final List<Flight> flights;
  private final States states;
  private final List<Step> steps = new ArrayList<>();

  Narrator(Chronicle chronicle, Excerpt excerpt, List<Flight> flights) {
    this.chronicle = chronicle;
    this.history = chronicle.history;
    this.excerpt = excerpt;
    this.flights = flights;
    this.states = new States(chronicle);
  }

  List<Step> tell(Proof proof, List<Spell> spells, List<Tenure> tenures) {
    if (history.hasMessages()) {
      tellEvents();
    } else {
      tellOperations();
    }
    tellGaps();
    spells.forEach(spell -> steps.add(step(spell)));
    for (Tenure tenure : tenures) {
      String name = history.processName(tenure.hold().grant());
      tenure
          .lapse()
          .ifPresent(end -> steps.add(Step.aside(Step.Kind.LAPSE, end, name, lapse(tenure))));
    }
    for (Witness.Wait wait : proof.waits) {
      if (excerpt.hasLane(wait.request())) {
        String name = history.processName(wait.request());
        steps.add(Step.aside(Step.Kind.WAIT, chronicle.end(), name, proof.clause(wait)));
      }
    }
    steps.sort(Comparator.comparing(Step::moment));
    int number = 0;
    List<Step> numbered = new ArrayList<>();
    for (Step step : steps) {
      numbered.add(step.kind() == Step.Kind.GAP ? step : step.numbered(++number));
    }
    return numbered;
  }

  private String lapse(Tenure tenure) {
    return Sentences.who(history, tenure.hold().grant())
        + (tenure.lapsesWhileWaiting()
            ? " has now waited as long as its lease lasts, so it can count on none of it"
            : "'s lease runs out, but it still acts as the holder");
  }

  static Step step(Spell spell) {
    return Step.aside(Step.Kind.FAULT, spell.from(), "", "Fault: " + spell.clause());
  }

  private void tellEvents() {
    List<Integer> group = new ArrayList<>();
    for (int event : excerpt.events) {
      if (!group.isEmpty() && !continues(group, event)) {
        add(group.get(0), group, clause(group));
        group = new ArrayList<>();
      }
      group.add(event);
    }
    if (!group.isEmpty()) {
      add(group.get(0), group, clause(group));
    }
  }

  /** A call and what it does at once read as one step, as long as that has one stamp. */
  private boolean continues(List<Integer> group, int event) {
    int first = group.get(0);
    int last = group.get(group.size() - 1);
    if (history.type(first) != EventType.INVOKE
        || history.process(event) != history.process(last)
        || chronicle.place(event) != chronicle.place(last) + 1
        || (history.isStamped(event) && group.stream().anyMatch(history::isStamped))) {
      return false;
    }
    return Sentences.is(history, event, EventType.OK, Event.RELEASE)
        || (group.size() == 1
            && (history.type(event) == EventType.SEND || holdsFromStart(first, event)));
  }

  private boolean holdsFromStart(int call, int grant) {
    return chronicle.place(call) == 0
        && Sentences.is(history, grant, EventType.OK, Event.ACQUIRE)
        && history.time(call) == history.time(grant);
  }

  private String clause(List<Integer> group) {
    int first = group.get(0);
    if (group.size() > 1 && holdsFromStart(first, group.get(1))) {
      return Sentences.event(history, group.get(1)) + " at the start";
    }
    return Sentences.event(history, first)
        + group.stream()
            .skip(1)
            .filter(event -> history.type(event) == EventType.SEND)
            .map(event -> " and " + Sentences.predicate(history, event))
            .collect(Collectors.joining());
  }

  private void tellOperations() {
    Set<Integer> told = new HashSet<>();
    for (Operation call : excerpt.operations) {
      boolean returned = call.end() != History.NONE && call.outcome() != Operation.Outcome.CRASHED;
      List<Integer> ends = returned ? List.of(call.invoke(), call.end()) : List.of(call.invoke());
      told.addAll(ends);
      // What counts of an acquire is when it was granted, however long it waited.
      int when = call.isOk() && call.f().equals(Event.ACQUIRE) ? call.end() : call.invoke();
      add(when, ends, Sentences.operation(chronicle, call));
    }
    for (int event : excerpt.events) {
      if (!told.contains(event)) {
        add(event, List.of(event), Sentences.event(history, event));
      }
    }
  }

  private void add(int when, List<Integer> events, String clause) {
    String after = "";
    for (int event : events) {
      after = states.after(event).isEmpty() ? after : states.after(event);
    }
    String before = after.isEmpty() ? "" : states.before(events.get(0));
    boolean same = before.equals(after);
    steps.add(
        new Step(
            0,
            Step.Kind.EVENTS,
            chronicle.of(when),
            history.processName(when),
            events,
            Words.sentence(clause),
            events.stream().flatMap(this::faultsAt).map(Words::sentence).distinct().toList(),
            same ? "" : Words.clip(before, MAX_STATE),
            same ? "" : Words.clip(after, MAX_STATE)));
  }

  private Stream<String> faultsAt(int event) {
    List<String> clauses = new ArrayList<>();
    for (Flight flight : flights) {
      if (flight.passedBy() == event) {
        clauses.add("It has overtaken the earlier " + Sentences.message(history, flight.send()));
      } else if (flight.receipt() == event && flight.fate() == Fate.DUPLICATE) {
        clauses.add("It is a duplicate: this message has arrived before");
      } else if (flight.receipt() == event && flight.fate() == Fate.OVERTAKEN) {
        clauses.add(
            "It is late: " + Sentences.message(history, flight.passedBy()) + " overtook it");
      }
    }
    List<String> lost = targets(event, Fate.LOST);
    if (!lost.isEmpty()) {
      clauses.add("It is lost: it never reaches " + Words.list(lost));
    }
    List<String> down = targets(event, Fate.RECEIVER_DOWN);
    if (!down.isEmpty()) {
      clauses.add(
          history.to(event).isEmpty()
              ? "Nobody receives it, which a crash may explain"
              : "It is not received by " + Words.list(down) + ", which crashed");
    }
    return clauses.stream();
  }

  private List<String> targets(int send, Fate fate) {
    return flights.stream()
        .filter(flight -> flight.send() == send && flight.fate() == fate)
        .map(flight -> flight.target() == null ? "anyone" : Words.process(flight.target()))
        .toList();
  }

  /** Marks what is left out between one told moment and the next. */
  private void tellGaps() {
    int from = 0;
    for (int place :
        steps.stream().mapToInt(step -> (int) step.moment().place()).sorted().toArray()) {
      tellGap(from, place);
      from = place + 1;
    }
    tellGap(from, chronicle.size());
  }

  private void tellGap(int from, int to) {
    int[] hidden =
        IntStream.range(from, to).map(chronicle::at).filter(e -> !excerpt.shows(e)).toArray();
    boolean worthTelling =
        history.hasMessages()
            ? IntStream.of(hidden)
                .anyMatch(event -> excerpt.hasLane(event) && excerpt.follows(event))
            : hidden.length > TIMELINE_GAP;
    if (worthTelling) {
      String clause = Words.count(hidden.length, "event") + " left out";
      steps.add(Step.aside(Step.Kind.GAP, chronicle.of(hidden[0]), "", clause));
    }
  }
}
