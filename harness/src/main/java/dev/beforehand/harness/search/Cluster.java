package dev.beforehand.harness.search;

import java.util.function.Predicate;

/** Other machines that make the runs of one search, each with a {@link RangeSearch}. */
@FunctionalInterface
public interface Cluster {

  /** The cluster gave up on a range. The message says why, for the user. */
  final class RangeFailedException extends Exception {
    public RangeFailedException(String message, Throwable cause) {
      super(message, cause);
    }
  }

  /**
   * Divides the runs into ranges, has them searched, and gives each result to {@code wantsMore},
   * once and in order, until that returns false.
   *
   * @param batch each range must begin at a multiple of this
   */
  void search(long runs, int batch, Predicate<RangeResult> wantsMore) throws RangeFailedException;
}
