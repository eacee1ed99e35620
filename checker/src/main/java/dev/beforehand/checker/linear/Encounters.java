package dev.beforehand.checker.linear;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.linear.Machine.Effect;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The states that a stuck operation could meet, worked out with the model itself. */
final class Encounters<S, A> {
  static final int MAX_STATES = 5;
  private static final int MAX_STEPS = 5_000;

  /** A state, and the operation that led to it, or -1 for the initial one. */
  record Encounter<S>(S state, int setter) {}

  private record Branch<S>(S state, List<Integer> options) {}

  private final Partition<S, A> partition;
  private final int stuck;
  private final Map<S, Encounter<S>> found = new LinkedHashMap<>();
  private boolean more;

  Encounters(Partition<S, A> partition, Impasse impasse) {
    this.partition = partition;
    stuck = partition.track().returning[impasse.level()];
    more = !impasse.complete() || hasRacingAppend(impasse.level());
    Deque<Branch<S>> branches = new ArrayDeque<>();
    List<Encounter<S>> earlier = new ArrayList<>();
    for (Impasse.Way way : impasse.ways()) {
      List<Encounter<S>> passed = replay(way.trail());
      Encounter<S> last = passed.remove(0);
      note(last);
      earlier.addAll(passed);
      branches.add(new Branch<>(last.state, way.options()));
    }
    earlier.forEach(this::note);
    branchOut(branches);
  }

  /**
   * Whether an append overlaps another update, and no get or put since then says what came of it.
   * The search keeps only one of their orders if nobody reads any.
   */
  private boolean hasRacingAppend(int level) {
    Track track = partition.track();
    IntFunction<Effect> effect = op -> partition.machine().effect(track.action[op]);
    int settled = 0;
    for (int op = 0; op < stuck; op++) {
      if (track.returned[op] < track.called[stuck] && effect.apply(op) != Effect.EXTEND) {
        settled = track.called[op];
      }
    }
    int lastUpdate = -1;
    int lastAppend = -1;
    for (int op = 0; op < track.called.length && track.called[op] <= level; op++) {
      boolean appends = effect.apply(op) == Effect.EXTEND;
      if (track.returned[op] >= settled && effect.apply(op) != Effect.READ) {
        if (track.called[op] <= (appends ? lastUpdate : lastAppend)) {
          return true;
        }
        lastUpdate = Math.max(lastUpdate, track.returned[op]);
        lastAppend = appends ? Math.max(lastAppend, track.returned[op]) : lastAppend;
      }
    }
    return false;
  }

  /** The states of an order since the stuck operation was called, latest first. */
  private List<Encounter<S>> replay(@Nullable Trail trail) {
    Track track = partition.track();
    int since = track.called[stuck];
    Deque<Trail> steps = new ArrayDeque<>();
    for (Trail step = trail; step != null; step = step.before) {
      steps.push(step);
      if (step.level < since
          && partition.machine().effect(track.action[step.op]) == Effect.OVERWRITE) {
        break;
      }
    }
    List<Encounter<S>> passed = new ArrayList<>();
    S state = partition.model.initial();
    passed.add(new Encounter<>(state, -1));
    for (Trail step : steps) {
      state = requireNonNull(partition.model.step(state, partition.action(step.op)));
      if (step.level < since) {
        passed.clear();
      }
      passed.add(new Encounter<>(state, step.op));
    }
    Collections.reverse(passed);
    return passed;
  }

  private void branchOut(Deque<Branch<S>> branches) {
    int steps = 0;
    while (!branches.isEmpty() && found.size() <= MAX_STATES) {
      Branch<S> branch = branches.poll();
      for (int op : branch.options) {
        if (++steps > MAX_STEPS) {
          more = true;
          return;
        }
        S state = partition.model.step(branch.state, partition.action(op));
        if (state != null && refuses(state) && note(new Encounter<>(state, op))) {
          branches.add(new Branch<>(state, branch.options.stream().filter(o -> o != op).toList()));
        }
      }
    }
  }

  private boolean note(Encounter<S> encounter) {
    return found.size() <= MAX_STATES && found.putIfAbsent(encounter.state, encounter) == null;
  }

  boolean refuses(S state) {
    return partition.model.step(state, partition.action(stuck)) == null;
  }

  /** The first few, led by one in which an order ended. */
  List<Encounter<S>> shown() {
    return found.values().stream().limit(MAX_STATES).toList();
  }

  boolean hasMore() {
    return more || found.size() > MAX_STATES;
  }
}
