package dev.beforehand.checker.linear.search;

import java.util.List;

/**
 * The configurations that the search has once {@code level} operations have returned.
 *
 * @param open the operations that were open before the last of those returns and still are, in the
 *     order of their own returns
 * @param calls how many operations had been called by that return
 * @param lossy whether the beam dropped a configuration on the way here. If so, a dead end further
 *     on proves nothing
 */
@SuppressWarnings("ArrayRecordComponent") // Frontiers are never compared, and nothing changes one.
record Frontier(
    int level, int[] open, int calls, List<Configuration> configurations, boolean lossy) {

  /**
   * This frontier with one configuration that has no past: it is in the given state, has used no
   * indeterminate operation, and may take each open operation or leave it out.
   */
  Frontier restart(IndexedOperations indexed, Object state) {
    long[] marks = new long[2 * indexed.words];
    for (int op : open) {
      Configuration.markDone(marks, indexed.slot[op]);
    }
    Configuration any =
        new Configuration(state, marks, IndeterminateUsage.NONE, LinearizedPrefix.EMPTY, false);
    return new Frontier(level, open, calls, List.of(any), false);
  }
}
