package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.linear.models.CompiledModel;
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
record Frontier(
    int level, int[] open, int calls, List<Configuration> configurations, boolean lossy) {

  static Frontier start(IndexedOperations indexed, CompiledModel compiled) {
    Configuration first =
        new Configuration(
            compiled.initial(), new long[2 * indexed.words], IndeterminateUsage.NONE, null, false);
    return new Frontier(0, new int[0], 0, List.of(first), false);
  }

  /**
   * This moment as if nothing were known of the past: any state, and no operation owed or spent.
   */
  Frontier withUnknownPast(IndexedOperations indexed, Object wildcard) {
    long[] marks = new long[2 * indexed.words];
    for (int op : open) {
      Configuration.markDone(marks, indexed.slot[op]);
    }
    Configuration any = new Configuration(wildcard, marks, IndeterminateUsage.NONE, null, false);
    return new Frontier(level, open, calls, List.of(any), false);
  }
}
