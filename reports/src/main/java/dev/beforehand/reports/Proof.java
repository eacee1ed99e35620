package dev.beforehand.reports;

import dev.beforehand.checker.Hold;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Witness;
import dev.beforehand.checker.linear.Unplaceable;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A witness in words, with what a diagram should mark of it. */
final class Proof {
  private static final int MAX_HOPS = 8;
  private static final int MAX_WAITS = 3;

  /** One line of the argument, about an event or about {@link History#NONE}. */
  record Claim(int event, String text) {}

  /** An edge of happened-before that should be there and is not. */
  record Missing(int from, int to) {}

  final List<Integer> culprits;
  final List<Claim> claims = new ArrayList<>();
  final List<Witness.Wait> waits = new ArrayList<>();
  // The checker's own words for operations, by their calls.
  final Map<Integer, String> labels = new HashMap<>();
  List<Integer> chain = List.of();
  String conclusion = "";
  @Nullable Missing missing;
  Witness.@Nullable Overlap overlap;
  // The call of the one operation that is to blame above the others.
  int stuck = History.NONE;

  private final Chronicle chronicle;
  private final History history;

  Proof(Chronicle chronicle, Witness witness) {
    this.chronicle = chronicle;
    this.history = chronicle.history;
    Witness told =
        witness instanceof Witness.Waiting waiting
            ? new Witness.Waiting(waiting.waits().stream().limit(MAX_WAITS).toList())
            : witness;
    this.culprits = told.culprits().stream().filter(e -> e >= 0 && e < history.size()).toList();
    if (witness instanceof Witness.Stamps stamps) {
      explain(stamps);
    } else if (witness instanceof Witness.Overlap holds) {
      // The checker may take two concurrent holds in either order.
      boolean reversed =
          holds.causal()
              && chronicle.place(holds.second().grant()) < chronicle.place(holds.first().grant());
      explain(reversed ? new Witness.Overlap(holds.second(), holds.first(), true) : holds);
      conclusion += lease(holds.first(), holds.second()) + lease(holds.second(), holds.first());
    } else if (witness instanceof Witness.Overtaking overtaking) {
      explain(overtaking);
    } else if (witness instanceof Witness.Waiting waiting) {
      explain(waiting);
    } else if (witness instanceof Unplaceable unplaceable) {
      explain(unplaceable);
    } else {
      culprits.stream().limit(2 * MAX_HOPS).forEach(this::tellInFull);
    }
  }

  /** The events that a diagram must show, the most telling first. */
  List<Integer> anchors() {
    return Stream.concat(culprits.stream(), claims.stream().map(Claim::event))
        .filter(event -> event != History.NONE)
        .distinct()
        .toList();
  }

  /** Whether the message is a link of the chain. */
  boolean runsAlong(Flight flight) {
    int index = chain.indexOf(flight.receipt());
    return index > 0 && chain.get(index - 1) == flight.send();
  }

  boolean blames(Hold hold) {
    return overlap != null
        && (hold.grant() == overlap.first().grant() || hold.grant() == overlap.second().grant());
  }

  private void explain(Witness.Stamps stamps) {
    String first = stamp(stamps.earlier());
    String second = stamp(stamps.later());
    tell(stamps.earlier(), ", stamped " + first);
    follow(stamps.path());
    tell(stamps.later(), ", stamped " + second);
    if (stamps.path().isEmpty()) {
      missing = new Missing(stamps.earlier(), stamps.later());
      conclusion =
          "The vectors claim that the first event happened before the second, but no chain of"
              + " messages leads from one to the other.";
    } else {
      conclusion =
          "The first event happened before the last, so its stamp must be smaller. But %s is not smaller than %s."
              .formatted(first, second);
    }
  }

  private void explain(Witness.Overlap holds) {
    overlap = holds;
    Hold first = holds.first();
    int intrusion = holds.second().grant();
    String holder = who(first.grant());
    tellLapseWhileWaiting(first);
    tellLapseWhileWaiting(holds.second());
    tell(first.grant(), "");
    boolean endsFirst =
        !first.isOpen() && chronicle.place(first.end()) < chronicle.place(intrusion);
    if (endsFirst) {
      tell(first.end(), "");
    }
    tell(intrusion, "");
    if (first.isOpen()) {
      conclusion = "Both hold it at once: " + holder + " has not released it.";
      return;
    }
    if (!endsFirst) {
      tell(first.end(), ", but only now");
    }
    if (holds.causal()) {
      missing = new Missing(first.end(), intrusion);
      conclusion =
          "An edge is missing: no chain of messages leads from %s's release to %s's grant, so nothing keeps the two holds apart."
              .formatted(holder, who(intrusion));
    } else {
      int ends =
          chronicle.of(holds.second().end()).place() < chronicle.place(first.end())
              ? holds.second().end()
              : first.end();
      long nanos = chronicle.of(ends).time() - chronicle.of(intrusion).time();
      conclusion =
          "Both hold it at once" + (nanos > 0 ? ", for " + Durations.format(nanos) : "") + ".";
    }
  }

  /** A refused renewal shows that the service knew, before its grant, that the lease was over. */
  private void tellLapseWhileWaiting(Hold hold) {
    chronicle.operations.stream()
        .filter(call -> call.f().equals(Event.RENEW) && call.outcome() == Operation.Outcome.FAIL)
        .filter(call -> history.process(call.invoke()) == history.process(hold.grant()))
        .filter(call -> hold.request().invoke() < call.invoke() && call.end() < hold.grant())
        .findFirst()
        .ifPresent(call -> tell(call.end(), ""));
  }

  /** How the hold's lease stood when the other was granted, as a further sentence, or nothing. */
  private String lease(Hold hold, Hold other) {
    Tenure tenure = Tenure.of(chronicle, hold);
    Tenure.Lease lease = tenure.lease();
    if (lease == null || !chronicle.analysis.isTimed()) {
      return "";
    }
    if (tenure.lapsesWhileWaiting()) {
      return " "
          + Words.sentence(
              who(hold.grant())
                  + " had waited longer than its lease, so it could count on none of it");
    }
    long both = Math.max(tenure.from().time(), chronicle.of(other.grant()).time());
    long late = both - lease.until().time();
    String whose = who(hold.grant()) + "'s lease";
    if (late >= 0) {
      return " " + Words.sentence(whose + " had run out " + Durations.format(late) + " earlier");
    }
    // A lease that has only just been granted says nothing, and a session may end before it.
    return both == tenure.from().time() || Event.SESSION.equals(history.value(hold.grant()))
        ? ""
        : " " + Words.sentence(whose + " was still running");
  }

  private void explain(Witness.Overtaking overtaking) {
    Operation earlier = overtaking.earlier();
    Operation later = overtaking.later();
    tell(earlier.invoke(), "");
    follow(overtaking.path());
    tell(later.invoke(), "");
    String first = who(earlier.invoke());
    String second = who(later.invoke());
    String rule =
        "%s's request happened before %s's, so it must be granted first.".formatted(first, second);
    conclusion = Words.sentence(rule);
    if (!earlier.isOk()) {
      tell(later.end(), "");
      conclusion += " But " + first + " is still waiting.";
    } else if (chronicle.place(later.end()) < chronicle.place(earlier.end())) {
      tell(later.end(), "");
      tell(earlier.end(), ", but only now");
      conclusion += " But " + second + " does not wait for that.";
    } else {
      tell(earlier.end(), "");
      tell(later.end(), "");
      missing = new Missing(earlier.end(), later.end());
      conclusion +=
          " But no chain of messages leads from %s's grant to %s's, so nothing keeps them in that order."
              .formatted(first, second);
    }
  }

  private void explain(Witness.Waiting waiting) {
    waits.addAll(waiting.waits());
    culprits.stream()
        .sorted(Comparator.comparingInt(chronicle::place))
        .forEach(event -> tell(event, ""));
    conclusion =
        waits.stream()
            .limit(MAX_WAITS)
            .map(wait -> Words.sentence(clause(wait)))
            .collect(Collectors.joining(" "));
    if (waits.size() > MAX_WAITS) {
      conclusion += " Others wait too.";
    }
  }

  /** Who waits for whom, and why. */
  String clause(Witness.Wait wait) {
    String other = wait.waitsFor();
    return who(wait.request())
        + (other == null ? " waits: " : " waits for " + Words.process(other) + ": ")
        + Words.clause(wait.reason());
  }

  private void explain(Unplaceable witness) {
    stuck = witness.stuck().operation().invoke();
    Stream.concat(witness.conflicts().stream(), Stream.of(witness.stuck()))
        .forEach(
            part -> {
              labels.put(part.operation().invoke(), part.label());
              claim(part.operation().invoke(), Words.clause(part.role()));
            });
    for (Unplaceable.DeadEnd end : witness.states()) {
      claim(History.NONE, "If " + Words.clause(end.state()) + ", " + Words.clause(end.reason()));
    }
    if (witness.moreStates()) {
      claim(History.NONE, "No other state that was possible has a place for it");
    }
    conclusion =
        "No order of the operations that respects real time and the model \"%s\" has a place for %s's %s."
            .formatted(
                Words.name(witness.model()), who(stuck), Words.value(witness.stuck().label()));
  }

  /** Tells the messages and restarts that the path runs through. */
  private void follow(List<Integer> path) {
    chain = path;
    List<Integer> hops =
        IntStream.range(1, path.size() - 1)
            .filter(
                i ->
                    history.process(path.get(i)) != history.process(path.get(i - 1))
                        || history.type(path.get(i)) == EventType.RESTART)
            .mapToObj(path::get)
            .toList();
    for (int i = 0; i < hops.size(); i++) {
      if (i < MAX_HOPS / 2 || i >= hops.size() - MAX_HOPS / 2) {
        tell(hops.get(i), "");
      } else if (i == MAX_HOPS / 2) {
        claim(History.NONE, "The chain has " + Words.count(hops.size() - MAX_HOPS, "more link"));
      }
    }
  }

  /** Tells a completion together with its call, which says what was asked. */
  private void tellInFull(int event) {
    Optional<Operation> operation =
        chronicle.operations.stream()
            .filter(call -> call.invoke() == event || call.end() == event)
            .filter(
                call ->
                    culprits.contains(call.end()) && call.outcome() != Operation.Outcome.CRASHED)
            .findFirst();
    // With messages, a call that the witness names is a step of its own, and its place matters.
    if (operation.isEmpty()
        || (history.hasMessages() && culprits.contains(operation.get().invoke()))) {
      tell(event, "");
    } else if (operation.get().end() == event) {
      claim(event, Sentences.operation(chronicle, operation.get()));
    }
  }

  /** The event at which the harm is done. */
  OptionalInt climax() {
    return overlap != null
        ? OptionalInt.of(overlap.second().grant())
        : culprits.stream().mapToInt(chronicle::place).max().stream().map(chronicle::at).findAny();
  }

  private void tell(int event, String more) {
    claim(event, Sentences.event(history, event) + more);
  }

  private void claim(int event, String clause) {
    claims.add(new Claim(event, Words.sentence(clause)));
  }

  private String who(int event) {
    return Sentences.who(history, event);
  }

  private String stamp(int event) {
    return Words.value(String.valueOf(history.stamp(event)));
  }
}
