package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.linear.Budget;
import dev.beforehand.histories.util.Durations;
import java.util.concurrent.TimeUnit;

/** Holds the searches of one history to their {@link Budget}. */
final class BudgetGuard {
  // An order with its masks, its trail and its place in a pool, and its share of the checkpoints.
  private static final int BYTES_PER_ORDER = 256;

  /** Stops a search. The message names the limit. */
  static final class BudgetExceededException extends RuntimeException {
    BudgetExceededException(String limit) {
      super(limit, null, false, false);
    }
  }

  private final Budget budget;
  private final long start = System.nanoTime();
  private final long nanos;
  private final long bytesEach;

  BudgetGuard(Budget budget, int keys) {
    this.budget = budget;
    nanos = TimeUnit.NANOSECONDS.convert(budget.time());
    int atOnce = Math.min(keys, Runtime.getRuntime().availableProcessors());
    bytesEach = budget.bytes() / Math.max(1, atOnce);
  }

  /**
   * Throws {@link BudgetExceededException} if time is up, or if this many orders with such masks
   * are too many.
   */
  void check(int orders, int words) {
    if (System.nanoTime() - start > nanos) {
      throw new BudgetExceededException("its time limit of " + Durations.format(nanos));
    }
    if (orders * (BYTES_PER_ORDER + 32L * words) > bytesEach) {
      throw new BudgetExceededException("its memory limit of " + (budget.bytes() >> 20) + " MB");
    }
  }
}
