package dev.beforehand.checker.linear.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.LinearizabilityWitness;
import dev.beforehand.checker.linear.LinearizabilityWitness.InvolvedOperation;
import dev.beforehand.checker.linear.LinearizabilityWitness.RejectingState;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.Models;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.KeyValueModel;
import dev.beforehand.checker.linear.models.RegisterModel;
import dev.beforehand.checker.linear.search.CandidateStates.CandidateState;
import dev.beforehand.histories.RealTimeOrder;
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
public final class ViolationExplainer<S, A> {
  // How far from the stuck operation to look for one that it may have seen.
  private static final int REACH = 20_000;

  private final KeyPartition<S, A> partition;
  private final Model<S, A> model;
  private final IndexedOperations indexed;
  private final CallReader calls;
  private final RealTimeOrder time;
  private final int stuckOp;
  private final Operation stuck;
  private final CandidateStates<S, A> candidates;

  public ViolationExplainer(KeyPartition<S, A> partition, CallReader calls, RealTimeOrder time) {
    StuckPoint stuckPoint = requireNonNull(partition.stuckPoint());
    this.partition = partition;
    this.model = partition.model;
    this.indexed = partition.indexed();
    this.calls = calls;
    this.time = time;
    stuckOp = indexed.returning[stuckPoint.level()];
    stuck = indexed.operations[stuckOp];
    candidates = new CandidateStates<>(partition, stuckPoint);
  }

  public Violation violation(String property) {
    List<RejectingState> states =
        candidates.shown().stream()
            .map(
                candidate ->
                    new RejectingState(
                        model.describe(candidate.state()), refusal(candidate.state())))
            .toList();
    String on = partition.key == null ? "" : " on key " + ValueLabels.clip(partition.key);
    InvolvedOperation part =
        new InvolvedOperation(stuck, label(stuck), name(stuck) + on + " fits in no order");
    return new Violation(
        property,
        name(stuck) + on + " does not fit model " + model.name() + ": " + cause(),
        new LinearizabilityWitness(model.name(), part, conflicts(), states, candidates.hasMore()));
  }

  private String refusal(S state) {
    return candidates.rejects(state)
        ? model.refusal(state, partition.action(stuckOp))
        : "it would fit, but then an operation that returned before it would not";
  }

  private String cause() {
    List<CandidateState<S>> refusing =
        candidates.shown().stream()
            .filter(candidate -> candidates.rejects(candidate.state()))
            .toList();
    if (refusing.isEmpty()) {
      return "it fits only where another operation then does not";
    }
    CandidateState<S> first = refusing.get(0);
    String state = model.describe(first.state());
    String since =
        first.producer() < 0 ? "" : " after " + name(indexed.operations[first.producer()]);
    int others = refusing.size() - 1;
    String rest =
        candidates.hasMore()
            ? "; no other possible state fits either"
            : others == 0
                ? ""
                : others == 1
                    ? "; nor does it fit if " + model.describe(refusing.get(1).state())
                    : "; nor does it fit the " + others + " other possible states";
    return state + since + ", and " + refusal(first.state()) + rest;
  }

  private List<InvolvedOperation> conflicts() {
    // Each operation, with what it has to do with the stuck one.
    Map<Operation, String> relevance = new LinkedHashMap<>();
    for (CandidateState<S> candidate : candidates.shown()) {
      if (candidate.producer() >= 0) {
        relevance.putIfAbsent(
            indexed.operations[candidate.producer()],
            "; after it, " + model.describe(candidate.state()));
      }
    }
    CandidateState<S> first = candidates.shown().get(0);
    // Only a read of the whole state shows which one it was.
    if (model instanceof RegisterModel || model instanceof KeyValueModel) {
      observer(first)
          .ifPresent(read -> relevance.put(read, "; it saw that " + model.describe(first.state())));
    }
    Optional<Operation> source = Models.isLock(model) ? failedExit(first) : source(first.state());
    Set<Operation> all = new LinkedHashSet<>(relevance.keySet());
    source.ifPresent(all::add);
    all.add(stuck);
    RealTimeOrderGraph realTimeOrder = new RealTimeOrderGraph(all, calls.history, time);
    source.ifPresent(found -> relevance.put(found, asSource(found, realTimeOrder)));
    return relevance.keySet().stream()
        .sorted(Comparator.comparingLong(operation -> time.at(operation.invoke())))
        .map(
            other ->
                new InvolvedOperation(
                    other,
                    label(other),
                    name(other) + " " + timing(other, realTimeOrder) + relevance.get(other)))
        .toList();
  }

  private String timing(Operation other, RealTimeOrderGraph realTimeOrder) {
    String it = "the " + stuck.f() + (other.f().equals(stuck.f()) ? " in question" : "");
    if (realTimeOrder.precedes(stuck, other)) {
      return "was called only after " + it + " had returned";
    }
    if (!other.isOk()) {
      return other.outcome() == Operation.Outcome.FAIL
          ? "failed"
          : "has no known outcome, so it may have taken effect once";
    }
    return realTimeOrder.precedes(other, stuck)
        ? "returned before " + it + " was called"
        : "overlaps " + it;
  }

  private String asSource(Operation source, RealTimeOrderGraph realTimeOrder) {
    String fits = "; it would explain the " + stuck.f();
    if (source.outcome() == Operation.Outcome.FAIL || realTimeOrder.precedes(stuck, source)) {
      return fits
          + (source.outcome() == Operation.Outcome.FAIL
              ? " if it had taken effect"
              : " if it had come earlier");
    }
    return realTimeOrder
        .between(source, stuck)
        .map(other -> fits + ", but " + name(other) + " came between them")
        .orElse(fits + ", but no order lets it take effect just before");
  }

  /** The last read to return before the stuck operation that shows the state had been reached. */
  private Optional<Operation> observer(CandidateState<S> candidate) {
    if (candidate.producer() < 0
        || indexed.returned[candidate.producer()] < indexed.called[stuckOp] - REACH) {
      return Optional.empty();
    }
    for (int level = indexed.returned[stuckOp] - 1;
        level >= indexed.called[candidate.producer()];
        level--) {
      A action = partition.action(indexed.returning[level]);
      if (model.isRead(action) && model.step(candidate.state(), action) != null) {
        return Optional.of(indexed.operations[indexed.returning[level]]);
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
    int to = Math.min(indexed.operations.length, stuckOp + REACH);
    List<Operation> near = new ArrayList<>(Arrays.asList(indexed.operations).subList(from, to));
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
  private Optional<Operation> failedExit(CandidateState<S> candidate) {
    if (candidate.producer() < 0) {
      return Optional.empty();
    }
    int grant = indexed.operations[candidate.producer()].invoke();
    return partition.failed.stream()
        .filter(other -> calls.history.process(other.invoke()) == calls.history.process(grant))
        .filter(other -> other.invoke() > grant && time.at(other.invoke()) <= time.at(stuck.end()))
        .filter(other -> enables(other, candidate.state()))
        .findFirst();
  }

  private boolean isStaleFailure(Operation other) {
    return other.outcome() == Operation.Outcome.FAIL
        && time.at(other.end()) < time.at(stuck.invoke());
  }

  private boolean enables(Operation other, S state) {
    A action = calls.action(model, other);
    if (action instanceof RegisterModel.RegisterAction update
        && partition.action(stuckOp) instanceof RegisterModel.RegisterAction wanted) {
      // A cas from another value is a source too, unless it failed, as most do.
      boolean counts = !update.tests() || other.outcome() != Operation.Outcome.FAIL;
      return counts && !update.isRead() && Objects.equals(update.gives(), wanted.needs());
    }
    S next = model.isRead(action) ? null : model.step(state, action);
    return next != null && !candidates.rejects(next) && candidates.rejects(state);
  }

  private String label(Operation operation) {
    return ValueLabels.label(calls.call(operation), model.isRead(calls.action(model, operation)));
  }

  private String name(Operation operation) {
    return Phrases.who(calls.history, operation.invoke()) + "'s " + label(operation);
  }
}
