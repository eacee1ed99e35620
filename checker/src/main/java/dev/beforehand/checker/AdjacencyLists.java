package dev.beforehand.checker;

import java.util.function.IntConsumer;

/** A list of numbers for each number from 0 up, packed into two arrays. */
public final class AdjacencyLists {
  private final int[] starts;
  private final int[] items;

  /** Hands over the pairs to store. It is asked twice, and must give the same ones. */
  public interface PairSource {
    void each(PairSink sink);
  }

  /** Takes one pair. */
  public interface PairSink {
    void add(int owner, int item);
  }

  public AdjacencyLists(int owners, PairSource pairs) {
    // Shifted by two, so that filling moves each start into its final place.
    int[] bounds = new int[owners + 2];
    pairs.each((owner, item) -> bounds[owner + 2]++);
    for (int i = 2; i < bounds.length; i++) {
      bounds[i] += bounds[i - 1];
    }
    int[] filled = new int[bounds[owners + 1]];
    pairs.each((owner, item) -> filled[bounds[owner + 1]++] = item);
    starts = bounds;
    items = filled;
  }

  public int count(int owner) {
    return starts[owner + 1] - starts[owner];
  }

  /** Hands over the items of all owners. */
  void eachItem(IntConsumer action) {
    for (int item : items) {
      action.accept(item);
    }
  }

  public int get(int owner, int index) {
    return items[starts[owner] + index];
  }
}
