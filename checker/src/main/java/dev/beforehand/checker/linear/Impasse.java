package dev.beforehand.checker.linear;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A return that no order can pass.
 *
 * @param ways some of the orders that came that far
 * @param complete whether the search knew of no others
 */
record Impasse(int level, List<Way> ways, boolean complete) {

  /** An order's updates, and the updates that it could still have taken. */
  record Way(@Nullable Trail trail, List<Integer> options) {}
}
