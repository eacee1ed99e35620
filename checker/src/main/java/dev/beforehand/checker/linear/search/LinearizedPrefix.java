package dev.beforehand.checker.linear.search;

import org.jspecify.annotations.Nullable;

/** The updates of an order, latest first, each with the level at which it was placed. */
public final class LinearizedPrefix {
  public final int op;
  public final int level;
  public final @Nullable LinearizedPrefix previous;

  LinearizedPrefix(int op, int level, @Nullable LinearizedPrefix previous) {
    this.op = op;
    this.level = level;
    this.previous = previous;
  }
}
