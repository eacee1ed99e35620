package dev.beforehand.reports.story;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.linear.LinearizabilityWitness;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.order.AxisPosition;
import dev.beforehand.reports.order.DisplayOrder;
import dev.beforehand.reports.order.RecordedStates;
import dev.beforehand.reports.order.StateText;
import dev.beforehand.reports.text.Wording;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Explains why a checker's witness is a violation, as claims about its events and a conclusion, and
 * says what a diagram should highlight.
 */
public final class WitnessExplanation {
  private static final int MAX_HOPS = 8;
  private static final int MAX_HOLDS = 20;
  private static final int MAX_WAITS = 3;
  private static final int MAX_STATES = 12;

  /** One line of the argument, about an event or about {@link History#NONE}. */
  public record Claim(int event, String text) {}

  /** An edge of happened-before that should be there and is not. */
  public record MissingEdge(int from, int to) {}

  public final List<Integer> culprits;
  public final List<Claim> claims = new ArrayList<>();
  public final List<Witness.Wait> waits = new ArrayList<>();

  /** The checker's own words for operations, by their calls. */
  public final Map<Integer, String> labels = new HashMap<>();

  /** The path of happened-before that the witness rests on, if any. */
  public List<Integer> chain = List.of();

  /** Further events that the claims speak of. */
  List<Integer> background = List.of();

  public String conclusion = "";
  public @Nullable MissingEdge missing;
  public Witness.@Nullable Overlap overlap;

  /** The call of the operation that fits in no linearization, if any. */
  public int stuck = History.NONE;

  private final DisplayOrder order;
  private final History history;
  private final EventSentences sentences;

  WitnessExplanation(DisplayOrder order, Witness witness) {
    this.order = order;
    this.history = order.history;
    this.sentences = new EventSentences(order);

    Witness shown = witness;
    if (witness instanceof Witness.Waiting waiting) {
      waits.addAll(waiting.waits());
      shown = new Witness.Waiting(waits.stream().limit(MAX_WAITS).toList());
    }
    if (witness instanceof Witness.Overlap holds && holds.between().size() > MAX_HOLDS) {
      List<Hold> some = holds.between().subList(0, MAX_HOLDS);
      shown =
          new Witness.Overlap(
              holds.first(), holds.second(), holds.causal(), holds.sessionFault(), some);
    }
    culprits = shown.culprits().stream().filter(e -> e >= 0 && e < history.size()).toList();
    if (witness instanceof Witness.StampConflict stamps) {
      explain(stamps);
    } else if (witness instanceof Witness.EarlySpan span) {
      explain(span);
    } else if (shown instanceof Witness.Overlap holds && !holds.between().isEmpty()) {
      explainPermits(holds, ((Witness.Overlap) witness).between().size() + 1);
    } else if (witness instanceof Witness.Overlap holds) {
      // The checker may take two concurrent holds in either order.
      boolean reversed =
          holds.causal()
              && order.place(holds.second().grant()) < order.place(holds.first().grant());
      explain(reversed ? new Witness.Overlap(holds.second(), holds.first(), true) : holds);
      conclusion +=
          leaseSentence(holds.first(), holds.second())
              + leaseSentence(holds.second(), holds.first());
    } else if (witness instanceof Witness.Overtaking overtaking) {
      explain(overtaking);
    } else if (shown instanceof Witness.Waiting waiting) {
      explain(waiting);
    } else if (witness instanceof LinearizabilityWitness linear) {
      explain(linear);
    } else {
      culprits.stream().limit(2 * MAX_HOPS).forEach(this::citeOperation);
      if (history.header().about().containsKey(Header.CUT)) {
        culprits.stream()
            .map(order::operation)
            .filter(call -> call != null && call.end() != History.NONE)
            .distinct()
            .forEach(call -> citeTraffic(call.invoke(), call.end()));
        claims.sort(Comparator.comparingInt(claim -> order.place(claim.event())));
      }
    }
  }

  /** The events that a diagram must show, the most important first. */
  public List<Integer> anchors() {
    return Stream.concat(culprits.stream(), claims.stream().map(Claim::event))
        .filter(event -> event != History.NONE)
        .distinct()
        .toList();
  }

  /** Whether the message is a link of the chain. */
  public boolean isOnChain(MessageTrace trace) {
    int index = chain.indexOf(trace.receipt());
    return index > 0 && chain.get(index - 1) == trace.send();
  }

  public boolean blames(Hold hold) {
    return overlap != null && overlap.holds().stream().anyMatch(any -> any.grant() == hold.grant());
  }

  /** The hold as this violation takes it. For a model, a release that failed ends nothing. */
  public HoldSpan span(Hold hold) {
    HoldSpan span = HoldSpan.of(order, hold);
    Operation release = order.operation(hold.end());
    boolean goesOn =
        stuck != History.NONE
            && culprits.contains(hold.grant())
            && release != null
            && release.outcome() == Operation.Outcome.FAIL;
    return goesOn ? new HoldSpan(hold, span.from(), order.end(), span.leaseEnd()) : span;
  }

  /** Whether two holds overlap after the lease of the first has run out, which explains it all. */
  boolean isByExpiredLease() {
    if (overlap == null || overlap.causal()) {
      return false;
    }
    long granted = order.position(overlap.second().grant()).time();
    AxisPosition leaseEnd = HoldSpan.of(order, overlap.first()).leaseEnd();
    return leaseEnd != null && leaseEnd.time() <= granted;
  }

  private void explain(Witness.StampConflict stamps) {
    String first = sentences.stamp(stamps.earlier());
    String second = sentences.stamp(stamps.later());
    cite(stamps.earlier(), ", stamped " + first);
    citePath(stamps.path());
    cite(stamps.later(), ", stamped " + second);
    if (stamps.path().isEmpty()) {
      missing = new MissingEdge(stamps.earlier(), stamps.later());
      conclusion =
          "The vectors claim that the first event happened before the second, but no chain of"
              + " messages leads from one to the other.";
    } else {
      conclusion =
          "The first event happened before the last, so its stamp must be smaller. But %s is not smaller than %s."
              .formatted(first, second);
    }
  }

  private void explain(Witness.EarlySpan span) {
    chain = span.culprits();
    long parent = history.time(span.parent());
    long child = history.time(span.child());
    cite(span.parent(), ", at " + Instant.EPOCH.plusNanos(parent) + " by its clock");
    cite(span.child(), ", a child of that, at " + Instant.EPOCH.plusNanos(child) + " by its clock");
    conclusion =
        "A parent starts before its children, so the child's time cannot be the earlier one. But it is, by %s."
            .formatted(Durations.format(parent - child));
  }

  private void explain(Witness.Overlap holds) {
    overlap = holds;
    Hold first = holds.first();
    int secondGrant = holds.second().grant();
    String holder = who(first.grant());
    citeRefusedRenewal(first);
    citeRefusedRenewal(holds.second());
    cite(first.grant());
    boolean endsFirst = !first.isOpen() && order.place(first.end()) < order.place(secondGrant);
    if (endsFirst) {
      cite(first.end());
    }
    citeTraffic(first.grant(), secondGrant);
    cite(secondGrant);
    if (first.isOpen()) {
      conclusion = "Both hold it at once: " + holder + " has not released it.";
      return;
    }
    if (!endsFirst) {
      cite(first.end(), ", but only now");
    }
    if (holds.causal()) {
      missing = new MissingEdge(first.end(), secondGrant);
      conclusion =
          "An edge is missing: no chain of messages leads from %s's release to %s's grant, so nothing keeps the two holds apart."
              .formatted(holder, who(secondGrant));
    } else {
      int secondEnd = holds.second().end();
      int ends =
          order.position(secondEnd).place() < order.place(first.end()) ? secondEnd : first.end();
      long nanos = order.position(ends).time() - order.position(secondGrant).time();
      conclusion =
          "Both hold it at once" + (nanos > 0 ? ", for " + Durations.format(nanos) : "") + ".";
    }
  }

  /** Explains one hold more than the lock has permits, by all the holds or by some. */
  private void explainPermits(Witness.Overlap witness, int permits) {
    List<Hold> holds =
        witness.holds().stream()
            .sorted(Comparator.comparingInt(hold -> order.place(hold.grant())))
            .toList();
    overlap = Witness.Overlap.of(holds, witness.causal(), witness.sessionFault());
    Hold last = overlap.second();
    List<Hold> earlier = holds.subList(0, holds.size() - 1);
    List<Hold> ended =
        earlier.stream()
            .filter(hold -> !hold.isOpen() && order.place(hold.end()) < order.place(last.grant()))
            .toList();
    Stream.concat(holds.stream().map(Hold::grant), ended.stream().map(Hold::end))
        .sorted(Comparator.comparingInt(order::place))
        .forEach(this::cite);
    conclusion =
        (witness.causal() && !ended.isEmpty()
                ? "No chain of messages leads from a release by one of these %d to a grant to another, so all could hold the lock at once. It has %d permits."
                : "All %d hold the lock at once, and it has %d permits.")
            .formatted(permits + 1, permits);
    if (witness.causal() && !ended.isEmpty()) {
      missing = new MissingEdge(ended.get(0).end(), last.grant());
    }
    earlier.forEach(hold -> conclusion += leaseSentence(hold, last));
  }

  /** What a driver sent between two events, after its exchange was cut, may explain the second. */
  private void citeTraffic(int first, int second) {
    IntStream.range(order.place(first), order.place(second))
        .map(order::eventAt)
        .filter(event -> sentences.is(event, EventType.LOCAL, Event.TRAFFIC))
        .limit(MAX_HOPS)
        .forEach(this::cite);
  }

  /** A refused renewal shows that the service knew, before its grant, that the lease was over. */
  private void citeRefusedRenewal(Hold hold) {
    order.operations.stream()
        .filter(call -> call.f().equals(Event.RENEW) && call.outcome() == Operation.Outcome.FAIL)
        .filter(call -> history.process(call.invoke()) == history.process(hold.grant()))
        .filter(call -> hold.request().invoke() < call.invoke() && call.end() < hold.grant())
        .findFirst()
        .ifPresent(call -> cite(call.end()));
  }

  /** How the hold's lease stood when the other was granted, as a further sentence, or nothing. */
  private String leaseSentence(Hold hold, Hold other) {
    HoldSpan span = HoldSpan.of(order, hold);
    AxisPosition leaseEnd = span.leaseEnd();
    if (leaseEnd == null || !order.analysis.isTimed()) {
      return "";
    }
    if (span.expiresWhileWaiting()) {
      String why = " had waited longer than its lease, so it could count on none of it";
      return " " + Wording.sentence(who(hold.grant()) + why);
    }
    long both = Math.max(span.from().time(), order.position(other.grant()).time());
    long late = both - leaseEnd.time();
    String whose = who(hold.grant()) + "'s lease";
    if (late >= 0) {
      String when =
          late == 0 ? " had just run out" : " had run out " + Durations.format(late) + " earlier";
      return " " + Wording.sentence(whose + when);
    }
    // A lease that has only just been granted says nothing, and a session may end before it.
    return both == span.from().time() || Event.SESSION.equals(history.value(hold.grant()))
        ? ""
        : " " + Wording.sentence(whose + " was still running");
  }

  private void explain(Witness.Overtaking overtaking) {
    Operation earlier = overtaking.earlier();
    Operation later = overtaking.later();
    cite(earlier.invoke());
    citePath(overtaking.path());
    cite(later.invoke());
    String first = who(earlier.invoke());
    String second = who(later.invoke());
    String rule =
        "%s's request happened before %s's, so it must be granted first.".formatted(first, second);
    conclusion = Wording.sentence(rule);
    if (!earlier.isOk()) {
      cite(later.end());
      conclusion += " But " + first + " is still waiting.";
    } else if (order.place(later.end()) < order.place(earlier.end())) {
      cite(later.end());
      cite(earlier.end(), ", but only now");
      conclusion += " But " + second + " does not wait for that.";
    } else {
      cite(earlier.end());
      cite(later.end());
      missing = new MissingEdge(earlier.end(), later.end());
      conclusion +=
          " But no chain of messages leads from %s's grant to %s's, so nothing keeps them in that order."
              .formatted(first, second);
    }
  }

  private void explain(Witness.Waiting waiting) {
    culprits.stream().sorted(Comparator.comparingInt(order::place)).forEach(this::cite);
    List<String> reasons =
        waiting.waits().stream().map(this::clause).map(Wording::sentence).toList();
    conclusion = String.join(" ", reasons) + (waits.size() > MAX_WAITS ? " Others wait too." : "");
  }

  /** Who waits for whom, and why. */
  String clause(Witness.Wait wait) {
    String other = wait.waitsFor();
    return who(wait.request())
        + (other == null ? " waits: " : " waits for " + Wording.process(other) + ": ")
        + Wording.clause(wait.reason());
  }

  private void explain(LinearizabilityWitness witness) {
    stuck = witness.stuck().operation().invoke();
    for (var part :
        Stream.concat(witness.conflicts().stream(), Stream.of(witness.stuck())).toList()) {
      labels.put(part.operation().invoke(), part.label());
      claim(part.operation().invoke(), Wording.clause(part.role()));
    }
    if (history.hasMessages() && witness.stuck().operation().end() != History.NONE) {
      StaleAnswer answer = new StaleAnswer(order, witness);
      claims.addAll(answer.claims());
      claims.sort(Comparator.comparingInt(claim -> order.place(claim.event())));
      chain = answer.path;
      background = answer.background;
    }
    for (var end : witness.states()) {
      claim(
          History.NONE, "If " + Wording.clause(end.state()) + ", " + Wording.clause(end.reason()));
    }
    if (witness.moreStates()) {
      claim(History.NONE, "No other state that was possible has a place for it");
    }
    conclusion =
        "No order of the operations that respects real time and the model \"%s\" has a place for %s's %s."
            .formatted(
                Wording.name(witness.model()), who(stuck), Wording.value(witness.stuck().label()));
  }

  /**
   * Adds the state that each process is in once the violation is complete, where one is recorded.
   */
  void citeStates() {
    RecordedStates states = new RecordedStates(order);
    Map<String, Integer> latest = new TreeMap<>(HistoryExcerpt.NATURAL_ORDER);
    int last = culprits.stream().mapToInt(order::place).max().orElse(-1);
    for (int place = last;
        place >= 0 && latest.size() < Math.min(MAX_STATES, history.processes().size());
        place--) {
      latest.putIfAbsent(history.processName(order.eventAt(place)), order.eventAt(place));
    }
    for (int event : latest.values()) {
      String state = history.type(event) == EventType.CRASH ? "down" : states.at(event);
      if (!state.isEmpty()) {
        claim(History.NONE, who(event) + "'s state is then: " + new StateText(order).whole(state));
      }
    }
  }

  /** Cites the messages and restarts that the path runs through. */
  private void citePath(List<Integer> path) {
    chain = path;
    List<Integer> hops = new ArrayList<>();
    for (int i = 1; i < path.size() - 1; i++) {
      boolean crosses = history.process(path.get(i)) != history.process(path.get(i - 1));
      if (crosses || history.type(path.get(i)) == EventType.RESTART) {
        hops.add(path.get(i));
      }
    }
    for (int i = 0; i < hops.size(); i++) {
      if (i < MAX_HOPS / 2 || i >= hops.size() - MAX_HOPS / 2) {
        cite(hops.get(i));
      } else if (i == MAX_HOPS / 2) {
        claim(
            History.NONE, "The chain has " + TextFormat.count(hops.size() - MAX_HOPS, "more link"));
      }
    }
  }

  /** Cites a completion together with its call, which says what was asked. */
  private void citeOperation(int event) {
    Optional<Operation> operation =
        order.operations.stream()
            .filter(call -> call.invoke() == event || call.end() == event)
            .filter(call -> culprits.contains(call.end()))
            .filter(call -> call.outcome() != Operation.Outcome.CRASHED)
            .findFirst();
    // With messages, a call that the witness names is a step of its own, and its place matters.
    if (operation.isEmpty()
        || ((history.hasMessages() || new RecordedStates(order).areOfHandlers())
            && culprits.contains(operation.get().invoke()))) {
      cite(event);
    } else if (operation.get().end() == event) {
      claim(event, sentences.operation(operation.get()));
    }
  }

  /** The event that completes the violation. */
  public OptionalInt decisiveEvent() {
    return overlap != null
        ? OptionalInt.of(overlap.second().grant())
        : culprits.stream().mapToInt(order::place).max().stream().map(order::eventAt).findAny();
  }

  private void cite(int event) {
    cite(event, "");
  }

  private void cite(int event, String more) {
    claim(event, sentences.event(event) + more);
  }

  private void claim(int event, String clause) {
    claims.add(new Claim(event, Wording.sentence(clause)));
  }

  private String who(int event) {
    return sentences.who(event);
  }
}
