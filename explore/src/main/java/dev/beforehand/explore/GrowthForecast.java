package dev.beforehand.explore;

import java.util.ArrayList;
import java.util.List;

/**
 * A low estimate of what a breadth-first search will cost, so that one which cannot finish is given
 * up early. The levels of such a search grow, and then shrink for about as long.
 */
final class GrowthForecast {
  // Below these, single levels say too little.
  private static final long LEAST_COST = 20_000;
  private static final int LEAST_LEVELS = 6;

  private final List<Long> costs = new ArrayList<>();

  /** Notes the whole cost so far, at the end of a level. */
  void onLevel(long cost) {
    costs.add(cost);
  }

  /**
   * The whole cost if the levels grow for an eighth as long again as they have, or 0 if they no
   * longer grow.
   */
  double total() {
    int last = costs.size() - 1;
    if (last < LEAST_LEVELS || costs.get(last) < LEAST_COST) {
      return 0;
    }
    int window = Math.max(1, last / 8);
    long latest = costs.get(last) - costs.get(last - window);
    long earlier = costs.get(last - window) - costs.get(last - 2 * window);
    return latest <= earlier
        ? 0
        : 2 * (costs.get(last) + (double) latest * latest / Math.max(1, earlier));
  }
}
