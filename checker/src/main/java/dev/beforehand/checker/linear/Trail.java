package dev.beforehand.checker.linear;

import org.jspecify.annotations.Nullable;

/** The updates of an order, latest first, each with the level at which it was placed. */
final class Trail {
  final int op;
  final int level;
  final @Nullable Trail before;

  Trail(int op, int level, @Nullable Trail before) {
    this.op = op;
    this.level = level;
    this.before = before;
  }
}
