package dev.beforehand.checker.linear.search;

import org.jspecify.annotations.Nullable;

/**
 * The updates that a configuration has placed, as a linked list from the latest back.
 * Configurations share their common past.
 *
 * @param op the latest update
 * @param level the level at which it was placed
 */
record LinearizedPrefix(int op, int level, @Nullable LinearizedPrefix previous) {
  /** The end of every list. It is the only one without a predecessor, and holds no update. */
  static final LinearizedPrefix EMPTY = new LinearizedPrefix(-1, -1, null);
}
