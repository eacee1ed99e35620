package dev.beforehand.checker.linear.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.linear.models.CompiledModel.ActionKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Some of the states that the object could have been in while the stuck operation was open, for an
 * explanation. They are worked out with the model itself, since the search's own states are merged
 * and cannot be described.
 */
final class CandidateStates<S, A> {
  static final int MAX_STATES = 5;
  private static final int MAX_STEPS = 5_000;

  /** A state, and the operation that led to it, or -1 for the initial one. */
  record CandidateState<S>(S state, int producer) {}

  private record StateBranch<S>(S state, List<Integer> updates) {}

  private final KeyPartition<S, A> partition;
  private final IndexedOperations indexed;
  private final int stuck;
  private final Map<S, CandidateState<S>> found = new LinkedHashMap<>();
  private boolean more;

  CandidateStates(KeyPartition<S, A> partition, StuckPoint stuckPoint) {
    this.partition = partition;
    indexed = partition.indexed();
    stuck = indexed.returning[stuckPoint.level()];
    more = !stuckPoint.complete() || hasRacingAppend(stuckPoint.level());
    Deque<StateBranch<S>> branches = new ArrayDeque<>();
    List<CandidateState<S>> earlier = new ArrayList<>();
    for (LinearizedPrefix prefix : stuckPoint.prefixes()) {
      List<CandidateState<S>> passed = replay(prefix);
      CandidateState<S> last = passed.remove(0);
      addCandidate(last);
      earlier.addAll(passed);
      branches.add(new StateBranch<>(last.state, remainingUpdates(prefix, stuckPoint.level())));
    }
    earlier.forEach(this::addCandidate);
    branchOut(branches);
  }

  /**
   * Whether an append overlaps another update, and no get or put since then says what came of it.
   * The search keeps only one of their orders if nobody reads any.
   */
  private boolean hasRacingAppend(int level) {

    int settled = 0;
    for (int op = 0; op < stuck; op++) {
      if (indexed.returned[op] < indexed.called[stuck] && partition.kind(op) != ActionKind.EXTEND) {
        settled = indexed.called[op];
      }
    }
    int lastUpdate = -1;
    int lastAppend = -1;
    for (int op = 0; op < indexed.called.length && indexed.called[op] <= level; op++) {
      boolean appends = partition.kind(op) == ActionKind.EXTEND;
      if (indexed.returned[op] >= settled && partition.kind(op) != ActionKind.READ) {
        if (indexed.called[op] <= (appends ? lastUpdate : lastAppend)) {
          return true;
        }
        lastUpdate = Math.max(lastUpdate, indexed.returned[op]);
        lastAppend = appends ? Math.max(lastAppend, indexed.returned[op]) : lastAppend;
      }
    }
    return false;
  }

  /** The states that a prefix passed through since the stuck operation was called, latest first. */
  private List<CandidateState<S>> replay(LinearizedPrefix prefix) {

    int since = indexed.called[stuck];
    Deque<LinearizedPrefix> steps = new ArrayDeque<>();
    for (LinearizedPrefix step = prefix; step.previous() != null; step = step.previous()) {
      steps.push(step);
      // The state before an overwrite makes no difference, so the replay can begin at one.
      if (step.level() < since && partition.kind(step.op()) == ActionKind.OVERWRITE) {
        break;
      }
    }
    List<CandidateState<S>> passed = new ArrayList<>();
    S state = partition.model.initial();
    passed.add(new CandidateState<>(state, -1));
    for (LinearizedPrefix step : steps) {
      state = requireNonNull(partition.model.step(state, partition.action(step.op())));
      if (step.level() < since) {
        passed.clear();
      }
      passed.add(new CandidateState<>(state, step.op()));
    }
    Collections.reverse(passed);
    return passed;
  }

  /** The updates that could still follow the prefix at this level, the latest call first. */
  private List<Integer> remainingUpdates(LinearizedPrefix prefix, int level) {
    BitSet taken = new BitSet();
    for (LinearizedPrefix step = prefix; step.previous() != null; step = step.previous()) {
      taken.set(step.op());
    }
    List<Integer> remaining = new ArrayList<>();
    for (int op = indexed.called.length - 1; op >= 0; op--) {
      boolean open = indexed.called[op] <= level && indexed.returned[op] > level;
      if (open && !taken.get(op) && partition.kind(op) != ActionKind.READ) {
        remaining.add(op);
      }
    }
    return remaining;
  }

  /** Adds the states that further updates lead to, breadth first, until there are enough. */
  private void branchOut(Deque<StateBranch<S>> branches) {
    int steps = 0;
    while (!branches.isEmpty() && found.size() <= MAX_STATES) {
      StateBranch<S> branch = branches.poll();
      for (int op : branch.updates) {
        if (++steps > MAX_STEPS) {
          more = true;
          return;
        }
        S state = partition.model.step(branch.state, partition.action(op));
        if (state != null && rejects(state) && addCandidate(new CandidateState<>(state, op))) {
          branches.add(
              new StateBranch<>(state, branch.updates.stream().filter(o -> o != op).toList()));
        }
      }
    }
  }

  private boolean addCandidate(CandidateState<S> candidate) {
    return found.size() <= MAX_STATES && found.putIfAbsent(candidate.state, candidate) == null;
  }

  boolean rejects(S state) {
    return partition.model.step(state, partition.action(stuck)) == null;
  }

  /** The first few, led by one in which a configuration was stuck. */
  List<CandidateState<S>> shown() {
    return found.values().stream().limit(MAX_STATES).toList();
  }

  boolean hasMore() {
    return more || found.size() > MAX_STATES;
  }
}
