package dev.beforehand.checker.linear.search;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A return that no order can pass.
 *
 * @param configurations some of the orders that came that far
 * @param complete whether the search knew of no others
 */
public record StuckPoint(int level, List<StuckConfiguration> configurations, boolean complete) {

  /** An order's updates, and the updates that it could still have taken. */
  public record StuckConfiguration(
      @Nullable LinearizedPrefix prefix, List<Integer> remainingUpdates) {}
}
