package dev.beforehand.checker.linear;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * The indeterminate operations of one key. Each may take effect at any time after its call, or
 * never, so those with the same action differ only in when they became available.
 */
final class Spares {
  private static final int[] NONE = {};

  private final Track track;
  private final Machine machine;
  // For each action, its indeterminate operations in the order of their calls.
  private final int[][] byAction;
  // The actions that have any, in the order of their first calls.
  private final IntArrayList actions = new IntArrayList();
  // For each action, those of its enablers that are in that list. Many actions share an array.
  private final int[][] enablers;
  private final int[] usefulUntil;
  private final boolean directed;
  private final long[] listed;
  private long listing;

  Spares(Track track, Machine machine, int actionCount) {
    this.track = track;
    this.machine = machine;
    byAction = new int[actionCount][];
    Arrays.fill(byAction, NONE);
    Map<Integer, IntArrayList> found = new LinkedHashMap<>();
    for (int op = 0; op < track.operations.length; op++) {
      if (!track.isCertain(op)) {
        found.computeIfAbsent(track.action[op], action -> new IntArrayList(1)).add(op);
      }
    }
    found.forEach((action, ops) -> byAction[action] = ops.toIntArray());
    actions.addAll(found.keySet());
    directed = !actions.isEmpty() && machine.enablers(0) != null;
    enablers = new int[directed ? actionCount : 0][];
    IdentityHashMap<int[], int[]> filtered = new IdentityHashMap<>();
    for (int action = 0; action < enablers.length; action++) {
      enablers[action] = filtered.computeIfAbsent(machine.enablers(action), this::withSpares);
    }
    listed = new long[enablers.length];
    usefulUntil = new int[enablers.length];
    if (directed) {
      findLastUses();
    }
  }

  private int[] withSpares(int[] some) {
    return Arrays.stream(some).filter(action -> byAction[action].length > 0).toArray();
  }

  private void findLastUses() {
    // What stays at NEVER enables nothing, so it is only ever taken as an exit.
    Arrays.fill(usefulUntil, Track.NEVER);
    IntArrayList todo = new IntArrayList();
    for (int level = track.levels() - 1; level >= 0; level--) {
      todo.push(track.action[track.returning[level]]);
      while (!todo.isEmpty()) {
        for (int enabler : enablers[todo.popInt()]) {
          if (usefulUntil[enabler] == Track.NEVER) {
            usefulUntil[enabler] = level;
            todo.push(enabler);
          }
        }
      }
    }
  }

  boolean isEmpty() {
    return actions.isEmpty();
  }

  /** The action's next operation after {@code used} of them, or -1 if it is not called by then. */
  int next(int action, int used, int level) {
    int[] ops = byAction[action];
    return used < ops.length && track.called[ops[used]] <= level ? ops[used] : -1;
  }

  /** How many of the action's operations that are called by this level must still wait. */
  int waiting(int action, int level, IntPredicate isFree) {
    int[] ops = byAction[action];
    int low = 0;
    int high = ops.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (track.called[ops[middle]] <= level) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    // Only the calls of the latest instant can follow an operation that is still open.
    int waiting = 0;
    for (int i = low - 1; i >= 0 && track.called[ops[i]] == track.called[ops[low - 1]]; i--) {
      waiting += isFree.test(ops[i]) ? 0 : 1;
    }
    return waiting;
  }

  /** The last level at which it matters how many of the action's operations are used. */
  int usefulUntil(int action) {
    return directed ? usefulUntil[action] : Track.NEVER;
  }

  /** An overwrite fits anywhere, which makes it the greater loss. */
  int price(int action) {
    return machine.effect(action) == Machine.Effect.OVERWRITE ? 3 : 2;
  }

  /** Lists the available actions that could help one of the open operations to fit. */
  void listHelpful(int[] open, int level, IntArrayList helpful) {
    helpful.clear();
    if (!directed) {
      for (int i = 0; i < actions.size() && next(actions.getInt(i), 0, level) >= 0; i++) {
        helpful.add(actions.getInt(i));
      }
      return;
    }
    listing++;
    for (int op : open) {
      listEnablers(track.action[op], level, helpful);
    }
    for (int i = 0; i < helpful.size(); i++) {
      listEnablers(helpful.getInt(i), level, helpful);
    }
  }

  private void listEnablers(int action, int level, IntArrayList helpful) {
    for (int enabler : enablers[action]) {
      if (listed[enabler] != listing && next(enabler, 0, level) >= 0) {
        listed[enabler] = listing;
        helpful.add(enabler);
      }
    }
  }
}
