package dev.beforehand.checker;

import java.util.function.IntPredicate;

/** Binary search by a test, which the JDK offers only for a key. */
public final class BinarySearch {
  private BinarySearch() {}

  /** The first index in the range that passes, or {@code to}. All after it must pass too. */
  public static int first(int from, int to, IntPredicate test) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
