package dev.beforehand.checker.linear.search;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** How many indeterminate operations of each action a configuration has used. Immutable. */
final class IndeterminateUsage {
  static final IndeterminateUsage NONE =
      new IndeterminateUsage(new int[0], new int[0], 0, IndexedOperations.NEVER);

  // Sorted, each with its count.
  private final int[] actions;
  private final int[] counts;

  /** The weights of the used operations in all, by which the beam ranks configurations. */
  final int cost;

  // The last level at which all of these actions can still help.
  private final int firstExpiry;

  private IndeterminateUsage(int[] actions, int[] counts, int cost, int firstExpiry) {
    this.actions = actions;
    this.counts = counts;
    this.cost = cost;
    this.firstExpiry = firstExpiry;
  }

  int count(int action) {
    int at = Arrays.binarySearch(actions, action);
    return at < 0 ? 0 : counts[at];
  }

  IndeterminateUsage plus(int action, IndeterminateOperations indeterminate) {
    int at = Arrays.binarySearch(actions, action);
    int[] moreActions = at >= 0 ? actions : inserted(actions, -at - 1, action);
    int[] moreCounts = at >= 0 ? counts.clone() : inserted(counts, -at - 1, 0);
    moreCounts[at >= 0 ? at : -at - 1]++;
    int expiry = Math.min(firstExpiry, indeterminate.usefulUntil(action));
    return new IndeterminateUsage(
        moreActions, moreCounts, cost + indeterminate.cost(action), expiry);
  }

  private static int[] inserted(int[] items, int at, int item) {
    int[] more = Arrays.copyOf(items, items.length + 1);
    System.arraycopy(items, at, more, at + 1, items.length - at);
    more[at] = item;
    return more;
  }

  /** Whether this has taken no more of any action than the other. */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut.
  boolean isSubsetOf(IndeterminateUsage other) {
    if (this == other) {
      return true;
    }
    if (cost > other.cost) {
      return false;
    }
    int j = 0;
    for (int i = 0; i < actions.length; i++) {
      while (j < other.actions.length && other.actions[j] < actions[i]) {
        j++;
      }
      if (j == other.actions.length
          || other.actions[j] != actions[i]
          || other.counts[j] < counts[i]) {
        return false;
      }
    }
    return true;
  }

  /** What both have taken. */
  IndeterminateUsage intersection(IndeterminateUsage other, IndeterminateOperations indeterminate) {
    return capped(other::count, indeterminate);
  }

  /**
   * Pruning: this usage without the actions that can help no operation from this level on. None of
   * them will be placed again, so their counts only keep equal configurations apart.
   */
  IndeterminateUsage asOf(int level, IndeterminateOperations indeterminate) {
    if (level <= firstExpiry) {
      return this;
    }
    return capped(a -> indeterminate.usefulUntil(a) < level ? 0 : Integer.MAX_VALUE, indeterminate);
  }

  private IndeterminateUsage capped(IntUnaryOperator cap, IndeterminateOperations indeterminate) {
    IntArrayList keptActions = new IntArrayList(actions.length);
    IntArrayList keptCounts = new IntArrayList(actions.length);
    int total = 0;
    int expiry = IndexedOperations.NEVER;
    for (int i = 0; i < actions.length; i++) {
      int count = Math.min(counts[i], cap.applyAsInt(actions[i]));
      if (count > 0) {
        keptActions.add(actions[i]);
        keptCounts.add(count);
        total += count * indeterminate.cost(actions[i]);
        expiry = Math.min(expiry, indeterminate.usefulUntil(actions[i]));
      }
    }
    return new IndeterminateUsage(keptActions.toIntArray(), keptCounts.toIntArray(), total, expiry);
  }
}
