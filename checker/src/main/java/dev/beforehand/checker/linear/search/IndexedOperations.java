package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.Operation;
import dev.beforehand.histories.History;
import dev.beforehand.histories.RealTimeOrder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;

/**
 * The operations of one key that may have taken effect, as arrays, numbered in the order of their
 * calls.
 *
 * <p>Time is counted in levels: level n is the moment at which n operations have returned. An
 * operation that returns has a slot, which is its bit in a configuration's marks while it is open.
 */
final class IndexedOperations {
  static final int NEVER = Integer.MAX_VALUE;

  final Operation[] operations;

  /** The number of each operation's action. Operations that do the same share one. */
  final int[] action;

  final int actionCount;

  /** The first level at which each operation is open. */
  final int[] called;

  /** The level of each operation's return, or {@link #NEVER} if it is indeterminate. */
  final int[] returned;

  /** The operation that returns at each level. */
  final int[] returning;

  final int[] slot;

  /**
   * The operations that each one must follow although they are open together: its process saw them
   * return and made this call within one instant.
   */
  final int[][] follows;

  /**
   * The <i>tied</i> operations: those at either end of {@link #follows}. They cannot swap places
   * with others.
   */
  final BitSet tied = new BitSet();

  /** How many longs it takes to give each slot a bit. */
  final int words;

  /** The operations come in file order, each with the number of its action. */
  IndexedOperations(
      List<Operation> inFile, IntArrayList actions, History history, RealTimeOrder time) {
    int size = inFile.size();
    int[] byCall = sorted(size, i -> time.at(inFile.get(i).invoke()));
    operations = new Operation[size];
    action = new int[size];
    IntArrayList completed = new IntArrayList(size);
    for (int op = 0; op < size; op++) {
      operations[op] = inFile.get(byCall[op]);
      action[op] = actions.getInt(byCall[op]);
      if (operations[op].isOk()) {
        completed.add(op);
      }
    }
    actionCount = Arrays.stream(action).max().orElse(-1) + 1;
    returning = sorted(completed.size(), i -> time.at(operations[completed.getInt(i)].end()));
    returned = new int[size];
    Arrays.fill(returned, NEVER);
    for (int level = 0; level < returning.length; level++) {
      returning[level] = completed.getInt(returning[level]);
      returned[returning[level]] = level;
    }
    called = new int[size];
    slot = new int[size];
    words = (assignSlots(time) + Long.SIZE - 1) / Long.SIZE;
    follows = new int[size][];
    Arrays.fill(follows, new int[0]);
    if (time.source() != RealTimeOrder.Source.FILE_ORDER) {
      tie(history);
    }
  }

  /** The numbers below {@code size} by their instants, in a stable order. */
  private static int[] sorted(int size, IntToLongFunction instant) {
    int[] order = new int[size];
    long[] instants = new long[size];
    for (int i = 0; i < size; i++) {
      order[i] = i;
      instants[i] = instant.applyAsLong(i);
    }
    IntArrays.mergeSort(order, (a, b) -> Long.compare(instants[a], instants[b]));
    return order;
  }

  private int assignSlots(RealTimeOrder time) {
    IntArrayList free = new IntArrayList();
    int slots = 0;
    int level = 0;
    for (int op = 0; op < operations.length; op++) {
      long now = time.at(operations[op].invoke());
      while (level < returning.length && time.at(operations[returning[level]].end()) < now) {
        free.push(slot[returning[level++]]);
      }
      called[op] = level;
      if (returned[op] != NEVER) {
        slot[op] = free.isEmpty() ? slots++ : free.popInt();
      }
    }
    return slots;
  }

  private void tie(History history) {
    // For each process, the operations that a later call of it may still have to be tied to.
    Map<Integer, IntArrayList> recent = new HashMap<>();
    for (int op = 0; op < operations.length; op++) {
      int call = operations[op].invoke();
      int level = called[op];
      IntArrayList own = recent.computeIfAbsent(history.process(call), any -> new IntArrayList());
      own.removeIf((int other) -> returned[other] < level);
      if (!own.isEmpty()) {
        follows[op] = lastToEnd(own, call);
        Arrays.stream(follows[op]).forEach(tied::set);
        tied.set(op, follows[op].length > 0);
      }
      if (hasReturn(op)) {
        own.add(op);
      }
    }
  }

  /** Those that ended before this event, after dropping those that another of them follows. */
  private int[] lastToEnd(IntArrayList own, int event) {
    IntPredicate ended = op -> operations[op].end() < event;
    int lastCall = own.intStream().filter(ended).map(op -> operations[op].invoke()).max().orElse(0);
    own.removeIf((int op) -> operations[op].end() < lastCall);
    return own.intStream().filter(ended).toArray();
  }

  boolean hasReturn(int op) {
    return returned[op] != NEVER;
  }

  int levels() {
    return returning.length;
  }
}
