package dev.beforehand.checker.linear;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** How many indeterminate operations of each action an order has taken. Immutable. */
final class Used {
  static final Used NOTHING = new Used(new int[0], new int[0], 0, Track.NEVER);

  // Sorted, each with its count.
  private final int[] actions;
  private final int[] counts;

  /** A guess at how much of the future this gives away. */
  final int cost;

  private final int firstExpiry;

  private Used(int[] actions, int[] counts, int cost, int firstExpiry) {
    this.actions = actions;
    this.counts = counts;
    this.cost = cost;
    this.firstExpiry = firstExpiry;
  }

  int count(int action) {
    int at = Arrays.binarySearch(actions, action);
    return at < 0 ? 0 : counts[at];
  }

  Used plus(int action, Spares spares) {
    int at = Arrays.binarySearch(actions, action);
    int[] moreActions = at >= 0 ? actions : inserted(actions, -at - 1, action);
    int[] moreCounts = at >= 0 ? counts.clone() : inserted(counts, -at - 1, 0);
    moreCounts[at >= 0 ? at : -at - 1]++;
    int expiry = Math.min(firstExpiry, spares.usefulUntil(action));
    return new Used(moreActions, moreCounts, cost + spares.price(action), expiry);
  }

  private static int[] inserted(int[] items, int at, int item) {
    int[] more = Arrays.copyOf(items, items.length + 1);
    System.arraycopy(items, at, more, at + 1, items.length - at);
    more[at] = item;
    return more;
  }

  /** Whether this has taken no more of any action than the other. */
  @SuppressWarnings("ReferenceEquality") // Only a shortcut.
  boolean isWithin(Used other) {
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
  Used shared(Used other, Spares spares) {
    return capped(other::count, spares);
  }

  /** Without the actions that can help nobody from this level on. */
  Used asOf(int level, Spares spares) {
    return level <= firstExpiry
        ? this
        : capped(action -> spares.usefulUntil(action) < level ? 0 : Integer.MAX_VALUE, spares);
  }

  private Used capped(IntUnaryOperator cap, Spares spares) {
    IntArrayList keptActions = new IntArrayList(actions.length);
    IntArrayList keptCounts = new IntArrayList(actions.length);
    int total = 0;
    int expiry = Track.NEVER;
    for (int i = 0; i < actions.length; i++) {
      int count = Math.min(counts[i], cap.applyAsInt(actions[i]));
      if (count > 0) {
        keptActions.add(actions[i]);
        keptCounts.add(count);
        total += count * spares.price(actions[i]);
        expiry = Math.min(expiry, spares.usefulUntil(actions[i]));
      }
    }
    return new Used(keptActions.toIntArray(), keptCounts.toIntArray(), total, expiry);
  }
}
