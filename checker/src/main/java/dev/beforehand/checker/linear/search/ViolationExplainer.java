package dev.beforehand.checker.linear.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.linear.Call;
import dev.beforehand.checker.linear.CallReader;
import dev.beforehand.checker.linear.LinearizabilityWitness;
import dev.beforehand.checker.linear.LinearizabilityWitness.InvolvedOperation;
import dev.beforehand.checker.linear.LinearizabilityWitness.RejectingState;
import dev.beforehand.checker.linear.Model;
import dev.beforehand.checker.linear.ValueLabels;
import dev.beforehand.checker.linear.models.BuiltInModel;
import dev.beforehand.checker.linear.models.KeyValueModel;
import dev.beforehand.checker.linear.models.RegisterModel;
import dev.beforehand.checker.linear.models.RegisterModel.RegisterAction;
import dev.beforehand.checker.linear.search.CandidateStates.CandidateState;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Explains why a key is not linearizable: which operation is stuck, which states it could have met,
 * and which other operations led to them. It never decides a verdict.
 */
final class ViolationExplainer<S, A> {
  // How far from the stuck operation to look for one that it may have seen.
  private static final int REACH = 20_000;

  private final KeyPartition<S, A> partition;
  private final Model<S, A> model;
  private final IndexedOperations indexed;
  private final History history;
  private final RealTimeOrder time;
  private final int stuckOp;
  private final Operation stuck;
  private final CandidateStates<S, A> candidates;

  ViolationExplainer(KeyPartition<S, A> partition, History history, RealTimeOrder time) {
    StuckPoint stuckPoint = requireNonNull(partition.stuckPoint());
    this.partition = partition;
    this.model = partition.model;
    this.indexed = partition.indexed();
    this.history = history;
    this.time = time;
    stuckOp = indexed.returning[stuckPoint.level()];
    stuck = indexed.operations[stuckOp];
    candidates = new CandidateStates<>(partition, stuckPoint);
  }

  Violation violation() {
    List<RejectingState> states =
        candidates.shown().stream()
            .map(CandidateState::state)
            .map(state -> new RejectingState(model.describe(state), refusal(state)))
            .toList();
    String subject = name(stuck) + partition.onKey();
    InvolvedOperation own = involved(stuck, partition.onKey() + " fits in no order");
    return new Violation(
        LinearizabilityWitness.PROPERTY,
        subject + " does not fit model " + model.name() + ": " + cause(),
        new LinearizabilityWitness(model.name(), own, conflicts(), states, candidates.hasMore()));
  }

  private String refusal(S state) {
    return candidates.rejects(state)
        ? model.refusal(state, partition.action(stuckOp))
        : "it would fit, but then an operation that returned before it would not";
  }

  private String cause() {
    List<CandidateState<S>> refusing =
        candidates.shown().stream().filter(one -> candidates.rejects(one.state())).toList();
    if (refusing.isEmpty()) {
      return "it fits only where another operation then does not";
    }
    S state = refusing.get(0).state();
    int producer = refusing.get(0).producer();
    String since = producer < 0 ? "" : " after " + name(indexed.operations[producer]);
    String first = model.describe(state) + since + ", and " + refusal(state);
    if (candidates.hasMore()) {
      return first + "; no other possible state fits either";
    }
    return switch (refusing.size()) {
      case 1 -> first;
      case 2 -> first + "; nor does it fit if " + model.describe(refusing.get(1).state());
      default ->
          first + "; nor does it fit the " + (refusing.size() - 1) + " other possible states";
    };
  }

  private List<InvolvedOperation> conflicts() {
    // Each operation, with what it has to do with the stuck one.
    Map<Operation, String> relevance = new LinkedHashMap<>();
    for (CandidateState<S> candidate : candidates.shown()) {
      if (candidate.producer() >= 0) {
        String after = "; after it, " + model.describe(candidate.state());
        relevance.putIfAbsent(indexed.operations[candidate.producer()], after);
      }
    }
    CandidateState<S> first = candidates.shown().get(0);
    // Only a read of the whole state shows which one it was.
    if (model instanceof RegisterModel || model instanceof KeyValueModel) {
      observer(first)
          .ifPresent(read -> relevance.put(read, "; it saw that " + model.describe(first.state())));
    }
    boolean lock = model instanceof BuiltInModel<S, A> builtIn && builtIn.isLock();
    (lock ? failedExit(first) : source(first.state()))
        .ifPresent(source -> relevance.put(source, asSource(source, relevance.keySet())));
    return relevance.keySet().stream()
        .sorted(Comparator.comparingLong(operation -> time.at(operation.invoke())))
        .map(other -> involved(other, " " + timing(other) + relevance.get(other)))
        .toList();
  }

  private InvolvedOperation involved(Operation operation, String predicate) {
    return new InvolvedOperation(operation, label(operation), name(operation) + predicate);
  }

  private String timing(Operation other) {
    String it = "the " + stuck.f() + (other.f().equals(stuck.f()) ? " in question" : "");
    if (precedes(stuck, other)) {
      return "was called only after " + it + " had returned";
    }
    if (!other.isOk()) {
      return other.outcome() == Operation.Outcome.FAIL
          ? "failed"
          : "has no known outcome, so it may have taken effect once";
    }
    return precedes(other, stuck) ? "returned before " + it + " was called" : "overlaps " + it;
  }

  /** Why an update that would let the stuck operation fit does not help. */
  private String asSource(Operation source, Set<Operation> others) {
    String fits = "; it would explain the " + stuck.f();
    if (source.outcome() == Operation.Outcome.FAIL) {
      return fits + " if it had taken effect";
    }
    if (precedes(stuck, source)) {
      return fits + " if it had come earlier";
    }
    List<Operation> between =
        others.stream().filter(other -> precedes(source, other) && precedes(other, stuck)).toList();
    return between.stream()
        .filter(other -> between.stream().noneMatch(earlier -> precedes(earlier, other)))
        .findFirst()
        .map(other -> fits + ", but " + name(other) + " came between them")
        .orElse(fits + ", but no order lets it take effect just before");
  }

  /** Whether a returned before b was called. Within a process, file order settles equal times. */
  private boolean precedes(Operation a, Operation b) {
    boolean sameProcess = history.process(a.invoke()) == history.process(b.invoke());
    return a.isOk()
        && (sameProcess ? a.end() < b.invoke() : time.at(a.end()) < time.at(b.invoke()));
  }

  /** The last read to return before the stuck operation that shows the state had been reached. */
  private Optional<Operation> observer(CandidateState<S> candidate) {
    int producer = candidate.producer();
    if (producer < 0 || indexed.returned[producer] < indexed.called[stuckOp] - REACH) {
      return Optional.empty();
    }
    for (int level = indexed.returned[stuckOp] - 1; level >= indexed.called[producer]; level--) {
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
            .thenComparing(this::isStaleFailure)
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
        .filter(other -> history.process(other.invoke()) == history.process(grant))
        .filter(other -> other.invoke() > grant && time.at(other.invoke()) <= time.at(stuck.end()))
        .filter(other -> enables(other, candidate.state()))
        .findFirst();
  }

  private boolean isStaleFailure(Operation other) {
    return other.outcome() == Operation.Outcome.FAIL
        && time.at(other.end()) < time.at(stuck.invoke());
  }

  private boolean enables(Operation other, S state) {
    A action = CallReader.action(history, model, other);
    if (action instanceof RegisterAction update
        && partition.action(stuckOp) instanceof RegisterAction wanted) {
      // A cas from another value is a source too, unless it failed, as most do.
      boolean counts = !update.tests() || other.outcome() != Operation.Outcome.FAIL;
      return counts && !update.isRead() && Objects.equals(update.gives(), wanted.needs());
    }
    S next = model.isRead(action) ? null : model.step(state, action);
    return next != null && !candidates.rejects(next) && candidates.rejects(state);
  }

  /** The operation in short, such as "write 3" or "read → 2". */
  private String label(Operation operation) {
    Call call = CallReader.call(history, operation);
    String result = " → " + ValueLabels.value(call.result());
    if (call.returned()
        && model.isRead(CallReader.action(history, model, operation))
        && !call.f().equals("cas")) {
      return call.f() + result;
    }
    String argument = call.argument() == null ? "" : " " + ValueLabels.value(call.argument());
    boolean echoes = call.result() == null || call.result().equals(call.argument());
    return call.f() + argument + (echoes ? "" : result);
  }

  private String name(Operation operation) {
    return Phrases.who(history, operation.invoke()) + "'s " + label(operation);
  }
}
