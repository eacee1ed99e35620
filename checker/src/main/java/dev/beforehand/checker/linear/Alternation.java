package dev.beforehand.checker.linear;

import dev.beforehand.histories.Event;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides the lock without an owner, with no search. Its acquires and releases must alternate, and
 * of two that are open, the one that returns first can always stand in for the other.
 */
final class Alternation {
  private Alternation() {}

  /** Where the alternation breaks, or null if it does not. Ignores {@link Track#follows}. */
  static @Nullable Impasse impasse(Track track) {
    IntComparator byReturn = (a, b) -> Integer.compare(track.returned[a], track.returned[b]);
    // The operations that are called and not placed, of the kind that fits now and of the other.
    IntHeapPriorityQueue fitting = new IntHeapPriorityQueue(byReturn);
    IntHeapPriorityQueue waiting = new IntHeapPriorityQueue(byReturn);
    boolean held = false;
    BitSet placed = new BitSet();
    Trail trail = null;
    int calls = 0;
    for (int level = 0; level < track.levels(); level++) {
      for (; calls < track.called.length && track.called[calls] <= level; calls++) {
        boolean acquires = track.operations[calls].f().equals(Event.ACQUIRE);
        (acquires != held ? fitting : waiting).enqueue(calls);
      }
      while (!placed.get(track.returning[level])) {
        if (fitting.isEmpty()) {
          return new Impasse(level, List.of(new Impasse.Way(trail, List.of())), true);
        }
        trail = new Trail(fitting.dequeueInt(), level, trail);
        placed.set(trail.op);
        held = !held;
        IntHeapPriorityQueue other = fitting;
        fitting = waiting;
        waiting = other;
      }
    }
    return null;
  }
}
