package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.BinarySearch;
import dev.beforehand.checker.linear.models.CompiledModel;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The indeterminate operations of one key, by action. Each may take effect at any time after its
 * call, or never. So two that have been called and have the same action are interchangeable: the
 * search takes them in the order of their calls, and only counts how many it has used.
 */
final class IndeterminateOperations {
  private static final int[] NONE = {};

  private final IndexedOperations indexed;
  private final CompiledModel compiled;
  // For each action, its indeterminate operations in the order of their calls.
  private final int[][] byAction;
  private final int[] all;
  // The actions that have any, in the order of their first calls.
  private final IntArrayList actions = new IntArrayList();
  // For each action, those of its enablers that are in that list. Many actions share an array.
  private final int[][] enablers;
  private final int[] usefulUntil;
  private final boolean knowsEnablers;
  private final long[] listed;
  private long listing;

  IndeterminateOperations(IndexedOperations indexed, CompiledModel compiled) {
    this.indexed = indexed;
    this.compiled = compiled;
    byAction = new int[indexed.actionCount][];
    Arrays.fill(byAction, NONE);
    all = IntStream.range(0, indexed.action.length).filter(op -> !indexed.hasReturn(op)).toArray();
    Map<Integer, IntArrayList> found = new LinkedHashMap<>();
    for (int op : all) {
      found.computeIfAbsent(indexed.action[op], action -> new IntArrayList(1)).add(op);
    }
    found.forEach((action, ops) -> byAction[action] = ops.toIntArray());
    actions.addAll(found.keySet());
    knowsEnablers = !actions.isEmpty() && compiled.enablers(0) != null;
    enablers = new int[knowsEnablers ? indexed.actionCount : 0][];
    IdentityHashMap<int[], int[]> filtered = new IdentityHashMap<>();
    Arrays.setAll(enablers, a -> filtered.computeIfAbsent(compiled.enablers(a), this::available));
    listed = new long[all.length == 0 ? 0 : indexed.actionCount];
    usefulUntil = new int[enablers.length];
    if (knowsEnablers) {
      findLastUses();
    }
  }

  /** Those of the actions that have an indeterminate operation. */
  private int[] available(int[] some) {
    return Arrays.stream(some).filter(action -> byAction[action].length > 0).toArray();
  }

  /**
   * Finds for each action the last return that it could help, directly or through other actions.
   */
  private void findLastUses() {
    // What stays at NEVER enables nothing, so it is only ever taken as an exit.
    Arrays.fill(usefulUntil, IndexedOperations.NEVER);
    IntArrayList todo = new IntArrayList();
    for (int level = indexed.levels() - 1; level >= 0; level--) {
      todo.push(indexed.action[indexed.returning[level]]);
      while (!todo.isEmpty()) {
        for (int enabler : enablers[todo.popInt()]) {
          if (usefulUntil[enabler] == IndexedOperations.NEVER) {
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
    return used < ops.length && indexed.called[ops[used]] <= level ? ops[used] : -1;
  }

  /** How many of the action's operations that are called by this level are held back by a tie. */
  int waiting(int action, int level, IntPredicate isFree) {
    int[] ops = byAction[action];
    int low = calledBy(ops, level);
    // Only the calls of the latest instant can follow an operation that is still open.
    int waiting = 0;
    for (int i = low - 1; i >= 0 && indexed.called[ops[i]] == indexed.called[ops[low - 1]]; i--) {
      waiting += isFree.test(ops[i]) ? 0 : 1;
    }
    return waiting;
  }

  /** How many of these operations, which are in the order of their calls, are called by then. */
  private int calledBy(int[] ops, int level) {
    return BinarySearch.first(0, ops.length, i -> indexed.called[ops[i]] > level);
  }

  /** The last level at which it matters how many of the action's operations are used. */
  int usefulUntil(int action) {
    return knowsEnablers ? usefulUntil[action] : IndexedOperations.NEVER;
  }

  /**
   * A weight for ranking configurations. An overwrite fits anywhere, so using one up costs more.
   */
  int cost(int action) {
    return compiled.kind(action) == CompiledModel.ActionKind.OVERWRITE ? 3 : 2;
  }

  /**
   * Lists the available actions that could help one of the open operations to fit. If the model
   * cannot tell which those are, it lists the ones that were called from level {@code oldest} on.
   *
   * <p>Pruning: an indeterminate operation has no deadline, so it can be put off until just before
   * an operation that needs its effect, or for ever. Only the enablers of open operations, and
   * their enablers in turn, are needed now.
   *
   * @return whether it left out none that could help
   */
  boolean listHelpful(int[] open, int level, int oldest, IntArrayList helpful) {
    helpful.clear();
    listing++;
    int old = knowsEnablers ? 0 : calledBy(all, oldest - 1);
    if (old > 0) {
      for (int i = old; i < all.length && indexed.called[all[i]] <= level; i++) {
        list(indexed.action[all[i]], level, helpful);
      }
      return false;
    }
    if (!knowsEnablers) {
      for (int i = 0; i < actions.size() && next(actions.getInt(i), 0, level) >= 0; i++) {
        helpful.add(actions.getInt(i));
      }
      return true;
    }
    for (int op : open) {
      listEnablers(indexed.action[op], level, helpful);
    }
    for (int i = 0; i < helpful.size(); i++) {
      listEnablers(helpful.getInt(i), level, helpful);
    }
    return true;
  }

  private void listEnablers(int action, int level, IntArrayList helpful) {
    for (int enabler : enablers[action]) {
      list(enabler, level, helpful);
    }
  }

  private void list(int action, int level, IntArrayList helpful) {
    if (listed[action] != listing && next(action, 0, level) >= 0) {
      listed[action] = listing;
      helpful.add(action);
    }
  }
}
