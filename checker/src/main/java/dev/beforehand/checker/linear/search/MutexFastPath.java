package dev.beforehand.checker.linear.search;

import dev.beforehand.histories.Event;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides the model {@code mutex} without a search. Acquires and releases must alternate, so the
 * only choice is which open one of the right kind comes next. The one that returns first is always
 * right: in any linearization it can swap places with the one that was taken, which stays open for
 * at least as long.
 */
final class MutexFastPath {
  private MutexFastPath() {}

  /**
   * Where the alternation breaks, or null if it does not. Ignores {@link
   * IndexedOperations#follows}.
   */
  static @Nullable StuckPoint stuckPoint(IndexedOperations indexed) {
    IntComparator byReturn = (a, b) -> Integer.compare(indexed.returned[a], indexed.returned[b]);
    // The operations that are called and not placed, of the kind that fits now and of the other.
    IntHeapPriorityQueue fitting = new IntHeapPriorityQueue(byReturn);
    IntHeapPriorityQueue waiting = new IntHeapPriorityQueue(byReturn);
    boolean held = false;
    BitSet placed = new BitSet();
    LinearizedPrefix prefix = LinearizedPrefix.EMPTY;
    int calls = 0;
    for (int level = 0; level < indexed.levels(); level++) {
      for (; calls < indexed.called.length && indexed.called[calls] <= level; calls++) {
        boolean acquires = indexed.operations[calls].f().equals(Event.ACQUIRE);
        (acquires != held ? fitting : waiting).enqueue(calls);
      }
      while (!placed.get(indexed.returning[level])) {
        if (fitting.isEmpty()) {
          return new StuckPoint(level, List.of(prefix), true);
        }
        prefix = new LinearizedPrefix(fitting.dequeueInt(), level, prefix);
        placed.set(prefix.op());
        held = !held;
        IntHeapPriorityQueue other = fitting;
        fitting = waiting;
        waiting = other;
      }
    }
    return null;
  }
}
