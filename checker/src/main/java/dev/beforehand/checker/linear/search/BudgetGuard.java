package dev.beforehand.checker.linear.search;

import dev.beforehand.checker.linear.Budget;
import dev.beforehand.histories.util.Durations;
import java.util.concurrent.TimeUnit;

/**
 * Stops the searches of one history when they exceed their {@link Budget}. The keys that are
 * searched at once share the memory equally.
 */
final class BudgetGuard {
  // A configuration with its prefix, its place in a set and its share of the checkpoints.
  private static final int BYTES_PER_CONFIGURATION = 256;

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
   * Throws {@link BudgetExceededException} if time is up, or if this many configurations, with
   * marks of this many words, do not fit.
   */
  void check(int configurations, int words) {
    if (System.nanoTime() - start > nanos) {
      throw new BudgetExceededException("its time limit of " + Durations.format(nanos));
    }
    if (configurations * (BYTES_PER_CONFIGURATION + 32L * words) > bytesEach) {
      throw new BudgetExceededException("its memory limit of " + (budget.bytes() >> 20) + " MB");
    }
  }
}
