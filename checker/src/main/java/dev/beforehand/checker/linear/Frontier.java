package dev.beforehand.checker.linear;

import java.util.List;

/**
 * The orders that are possible once {@code level} operations have returned.
 *
 * @param open the operations that were open before the last of those returns and still are, in the
 *     order of their own returns
 * @param calls how many of the track's operations had been called by that return
 * @param lossy whether possible orders were dropped on the way here
 */
@SuppressWarnings("ArrayRecordComponent") // Frontiers are never compared, and nothing changes one.
record Frontier(int level, int[] open, int calls, List<Order> orders, boolean lossy) {

  static Frontier start(Track track, Machine machine) {
    Order first =
        new Order(machine.initial(), new long[2 * track.words], Used.NOTHING, null, false);
    return new Frontier(0, new int[0], 0, List.of(first), false);
  }

  /**
   * This moment as if nothing were known of the past: any state, and no operation owed or spent.
   */
  Frontier forgetting(Track track, Object wildcard) {
    long[] marks = new long[2 * track.words];
    for (int op : open) {
      Order.markDone(marks, track.slot[op]);
    }
    Order any = new Order(wildcard, marks, Used.NOTHING, null, false);
    return new Frontier(level, open, calls, List.of(any), false);
  }
}
