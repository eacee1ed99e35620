package dev.beforehand.checker;

import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * The adjacency lists of a graph whose vertices are numbered from 0, packed into two arrays
 * (compressed sparse rows).
 */
final class AdjacencyLists {
  private final int[] starts;
  private final int[] items;

  /** Takes one pair. */
  interface PairSink {
    void add(int owner, int item);
  }

  /** Stores the pairs that the source hands to a sink. It is asked twice, and must not vary. */
  AdjacencyLists(int owners, Consumer<PairSink> source) {
    // Shifted by two, so that filling moves each start into its final place.
    int[] bounds = new int[owners + 2];
    source.accept((owner, item) -> bounds[owner + 2]++);
    for (int i = 2; i < bounds.length; i++) {
      bounds[i] += bounds[i - 1];
    }
    int[] filled = new int[bounds[owners + 1]];
    source.accept((owner, item) -> filled[bounds[owner + 1]++] = item);
    starts = bounds;
    items = filled;
  }

  int count(int owner) {
    return starts[owner + 1] - starts[owner];
  }

  /** Hands over the items of all owners. */
  void eachItem(IntConsumer action) {
    for (int item : items) {
      action.accept(item);
    }
  }

  int get(int owner, int index) {
    return items[starts[owner] + index];
  }
}
