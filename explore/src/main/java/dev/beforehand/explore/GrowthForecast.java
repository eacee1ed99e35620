package dev.beforehand.explore;

import java.util.ArrayList;
import java.util.List;

/**
 * An estimate of what a breadth-first search will cost, so that one which cannot finish is given up
 * early. The levels of such a search grow, and then shrink for about as long.
 */
final class GrowthForecast {
  // Below these, single levels say too little.
  private static final long LEAST_COST = 20_000;
  private static final int LEAST_LEVELS = 6;

  // Faster growth is mostly that of a few steps with many choices, and does not last.
  private static final double MAX_GROWTH = 3;

  private final List<Long> costs = new ArrayList<>();

  /** Notes the whole cost so far, at the end of a level. */
  void onLevel(long cost) {
    costs.add(cost);
  }

  /**
   * The whole cost, or 0 if the levels no longer grow. It compares the last two eighths of the
   * levels, and is about right all the way up to the peak if their sizes form a bell curve.
   */
  double total() {
    int last = costs.size() - 1;
    if (last < LEAST_LEVELS || costs.get(last) < LEAST_COST) {
      return 0;
    }
    int window = Math.max(1, last / 8);
    long latest = costs.get(last) - costs.get(last - window);
    long earlier = costs.get(last - window) - costs.get(last - 2 * window);
    double growth = Math.min(MAX_GROWTH, (double) latest / Math.max(1, earlier));
    double untilPeak = costs.get(last - window) + 2.0 * latest * growth * (growth - 1);
    return growth <= 1 ? 0 : 2 * untilPeak;
  }
}
