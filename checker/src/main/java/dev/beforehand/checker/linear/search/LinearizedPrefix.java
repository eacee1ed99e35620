package dev.beforehand.checker.linear.search;

import org.jspecify.annotations.Nullable;

/** The updates of an order, latest first, each with the level at which it was placed. */
record LinearizedPrefix(int op, int level, @Nullable LinearizedPrefix previous) {
  /** The end of every list. It is the only one without a predecessor, and holds no update. */
  static final LinearizedPrefix EMPTY = new LinearizedPrefix(-1, -1, null);
}
