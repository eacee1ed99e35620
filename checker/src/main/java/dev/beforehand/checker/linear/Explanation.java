package dev.beforehand.checker.linear;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.linear.Encounters.Encounter;
import dev.beforehand.checker.linear.Unplaceable.DeadEnd;
import dev.beforehand.checker.linear.Unplaceable.Part;
import dev.beforehand.histories.RealTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Puts an impasse into words. It never decides a verdict. */
final class Explanation<S, A> {
  // How far from the stuck operation to look for one that it may have seen.
  private static final int REACH = 20_000;

  private final Partition<S, A> partition;
  private final Model<S, A> model;
  private final Track track;
  private final Calls calls;
  private final RealTime time;
  private final int stuckOp;
  private final Operation stuck;
  private final Encounters<S, A> encounters;

  Explanation(Partition<S, A> partition, Calls calls, RealTime time) {
    Impasse impasse = requireNonNull(partition.impasse());
    this.partition = partition;
    this.model = partition.model;
    this.track = partition.track();
    this.calls = calls;
    this.time = time;
    stuckOp = track.returning[impasse.level()];
    stuck = track.operations[stuckOp];
    encounters = new Encounters<>(partition, impasse);
  }

  Violation violation(String property) {
    List<DeadEnd> states =
        encounters.shown().stream()
            .map(met -> new DeadEnd(model.describe(met.state()), refusal(met.state())))
            .toList();
    String on = partition.key == null ? "" : " on key " + Words.clip(partition.key);
    Part part = new Part(stuck, label(stuck), name(stuck) + on + " fits in no order");
    return new Violation(
        property,
        name(stuck) + on + " does not fit model " + model.name() + ": " + cause(),
        new Unplaceable(model.name(), part, conflicts(), states, encounters.hasMore()));
  }

  private String refusal(S state) {
    return encounters.refuses(state)
        ? model.refusal(state, partition.action(stuckOp))
        : "it would fit, but then an operation that returned before it would not";
  }

  private String cause() {
    List<Encounter<S>> refusing =
        encounters.shown().stream().filter(met -> encounters.refuses(met.state())).toList();
    if (refusing.isEmpty()) {
      return "it fits only where another operation then does not";
    }
    Encounter<S> first = refusing.get(0);
    String state = model.describe(first.state());
    String since = first.setter() < 0 ? "" : " after " + name(track.operations[first.setter()]);
    int others = refusing.size() - 1;
    String rest =
        encounters.hasMore()
            ? "; no other possible state fits either"
            : others == 0
                ? ""
                : others == 1
                    ? "; nor does it fit if " + model.describe(refusing.get(1).state())
                    : "; nor does it fit the " + others + " other possible states";
    return state + since + ", and " + refusal(first.state()) + rest;
  }

  private List<Part> conflicts() {
    // Each operation, with what it has to do with the stuck one.
    Map<Operation, String> deeds = new LinkedHashMap<>();
    for (Encounter<S> met : encounters.shown()) {
      if (met.setter() >= 0) {
        deeds.putIfAbsent(
            track.operations[met.setter()], "; after it, " + model.describe(met.state()));
      }
    }
    Encounter<S> first = encounters.shown().get(0);
    // Only a read of the whole state shows which one it was.
    if (model instanceof Register || model instanceof KeyValue) {
      observer(first)
          .ifPresent(read -> deeds.put(read, "; it saw that " + model.describe(first.state())));
    }
    Optional<Operation> source = Models.isLock(model) ? failedExit(first) : source(first.state());
    Set<Operation> all = new LinkedHashSet<>(deeds.keySet());
    source.ifPresent(all::add);
    all.add(stuck);
    Precedence precedence = new Precedence(all, calls.history, time);
    source.ifPresent(found -> deeds.put(found, asSource(found, precedence)));
    return deeds.keySet().stream()
        .sorted(Comparator.comparingLong(operation -> time.at(operation.invoke())))
        .map(
            other ->
                new Part(
                    other,
                    label(other),
                    name(other) + " " + timing(other, precedence) + deeds.get(other)))
        .toList();
  }

  private String timing(Operation other, Precedence precedence) {
    String it = "the " + stuck.f() + (other.f().equals(stuck.f()) ? " in question" : "");
    if (precedence.precedes(stuck, other)) {
      return "was called only after " + it + " had returned";
    }
    if (!other.isOk()) {
      return other.outcome() == Operation.Outcome.FAIL
          ? "failed"
          : "has no known outcome, so it may have taken effect once";
    }
    return precedence.precedes(other, stuck)
        ? "returned before " + it + " was called"
        : "overlaps " + it;
  }

  private String asSource(Operation source, Precedence precedence) {
    String fits = "; it would explain the " + stuck.f();
    if (source.outcome() == Operation.Outcome.FAIL || precedence.precedes(stuck, source)) {
      return fits
          + (source.outcome() == Operation.Outcome.FAIL
              ? " if it had taken effect"
              : " if it had come earlier");
    }
    return precedence
        .between(source, stuck)
        .map(other -> fits + ", but " + name(other) + " came between them")
        .orElse(fits + ", but no order lets it take effect just before");
  }

  /** The last read to return before the stuck operation that shows the state had been reached. */
  private Optional<Operation> observer(Encounter<S> met) {
    if (met.setter() < 0 || track.returned[met.setter()] < track.called[stuckOp] - REACH) {
      return Optional.empty();
    }
    for (int level = track.returned[stuckOp] - 1; level >= track.called[met.setter()]; level--) {
      A action = partition.action(track.returning[level]);
      if (model.isRead(action) && model.step(met.state(), action) != null) {
        return Optional.of(track.operations[track.returning[level]]);
      }
    }
    return Optional.empty();
  }

  /**
   * The nearest update after which the stuck operation would fit: an earlier one if there is any.
   */
  private Optional<Operation> source(S state) {
    long end = time.at(stuck.end());
    int from = Math.max(0, stuckOp - REACH);
    int to = Math.min(track.operations.length, stuckOp + REACH);
    List<Operation> near = new ArrayList<>(Arrays.asList(track.operations).subList(from, to));
    // A failed update says more than a stale one only if it was under way at the time.
    List<Operation> failed =
        partition.failed.stream().filter(other -> time.at(other.invoke()) <= end).toList();
    near.addAll(failed.subList(Math.max(0, failed.size() - REACH), failed.size()));
    near.sort(
        Comparator.comparing((Operation other) -> time.at(other.invoke()) > end)
            .thenComparing(other -> isStaleFailure(other))
            .thenComparingLong(other -> Math.abs(end - time.at(other.invoke()))));
    return near.stream().filter(other -> !other.equals(stuck) && enables(other, state)).findFirst();
  }

  /** A release that the holder tried in time and that failed, as when its lease had run out. */
  private Optional<Operation> failedExit(Encounter<S> met) {
    if (met.setter() < 0) {
      return Optional.empty();
    }
    int grant = track.operations[met.setter()].invoke();
    return partition.failed.stream()
        .filter(other -> calls.history.process(other.invoke()) == calls.history.process(grant))
        .filter(other -> other.invoke() > grant && time.at(other.invoke()) <= time.at(stuck.end()))
        .filter(other -> enables(other, met.state()))
        .findFirst();
  }

  private boolean isStaleFailure(Operation other) {
    return other.outcome() == Operation.Outcome.FAIL
        && time.at(other.end()) < time.at(stuck.invoke());
  }

  private boolean enables(Operation other, S state) {
    A action = calls.action(model, other);
    if (action instanceof Register.Access update
        && partition.action(stuckOp) instanceof Register.Access wanted) {
      // A cas from another value is a source too, unless it failed, as most do.
      boolean counts = !update.tests() || other.outcome() != Operation.Outcome.FAIL;
      return counts && !update.isRead() && Objects.equals(update.gives(), wanted.needs());
    }
    S next = model.isRead(action) ? null : model.step(state, action);
    return next != null && !encounters.refuses(next) && encounters.refuses(state);
  }

  private String label(Operation operation) {
    return Words.label(calls.call(operation), model.isRead(calls.action(model, operation)));
  }

  private String name(Operation operation) {
    return Phrases.who(calls.history, operation.invoke()) + "'s " + label(operation);
  }
}
