package dev.beforehand.checker.linear;

import dev.beforehand.histories.Durations;
import java.util.concurrent.TimeUnit;

/** Holds the searches of one history to their {@link Budget}. */
final class Meter {
  // An order with its masks, its trail and its place in a pool, and its share of the checkpoints.
  private static final int BYTES_PER_ORDER = 256;

  /** Stops a search. The message names the limit. */
  static final class Spent extends RuntimeException {
    Spent(String limit) {
      super(limit, null, false, false);
    }
  }

  private final Budget budget;
  private final long start = System.nanoTime();
  private final long nanos;
  private final long bytesEach;

  Meter(Budget budget, int keys) {
    this.budget = budget;
    nanos = TimeUnit.NANOSECONDS.convert(budget.time());
    int atOnce = Math.min(keys, Runtime.getRuntime().availableProcessors());
    bytesEach = budget.bytes() / Math.max(1, atOnce);
  }

  /** Throws {@link Spent} if time is up, or if this many orders with such masks are too many. */
  void check(int orders, int words) {
    if (System.nanoTime() - start > nanos) {
      throw new Spent("its time limit of " + Durations.format(nanos));
    }
    if (orders * (BYTES_PER_ORDER + 32L * words) > bytesEach) {
      throw new Spent("its memory limit of " + (budget.bytes() >> 20) + " MB");
    }
  }
}
