package dev.beforehand.workloads.counter;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The sums of a base and any subset of some deltas, as runs of consecutive integers. Small deltas
 * soon merge into one run. Large ones can have exponentially many sums, so the work is bounded, and
 * past the bound only the least and the greatest sum are known.
 */
final class SubsetSums {

  private static final int MAX_RUNS = 1 << 21;
  private static final long MAX_WORK = 200_000_000;

  // The first and the last sum of each run, in rising order.
  private long[] runs;
  private long work;
  private boolean isExact = true;

  SubsetSums(long base, List<Long> deltas) {
    // To leave out a negative delta is to add its size to the least sum.
    long least = base + deltas.stream().mapToLong(delta -> Math.min(delta, 0)).sum();
    runs = new long[] {least, least};
    Map<Long, Integer> counts = new TreeMap<>();
    deltas.forEach(delta -> counts.merge(Math.abs(delta), 1, Integer::sum));
    counts.forEach(
        (size, count) -> {
          // Batches of 1, 2, 4 and so on, with the rest, make up any number of equal deltas.
          for (int batch = 1, left = count; left > 0; left -= batch, batch *= 2) {
            allow(size * Math.min(batch, left));
          }
        });
  }

  /** Merges the runs with themselves shifted by this much. */
  private void allow(long shift) {
    work += runs.length;
    if (!isExact || runs.length > 2 * MAX_RUNS || work > MAX_WORK) {
      isExact = false;
      runs = new long[] {runs[0], runs[runs.length - 1] + shift};
      return;
    }
    long[] merged = new long[2 * runs.length];
    int size = 0;
    for (int plain = 0, shifted = 0; shifted < runs.length; ) {
      boolean takesPlain = plain < runs.length && runs[plain] <= runs[shifted] + shift;
      long from = takesPlain ? runs[plain++] : runs[shifted++] + shift;
      long to = takesPlain ? runs[plain++] : runs[shifted++] + shift;
      if (size > 0 && from <= merged[size - 1] + 1) {
        merged[size - 1] = Math.max(merged[size - 1], to);
      } else {
        merged[size++] = from;
        merged[size++] = to;
      }
    }
    runs = Arrays.copyOf(merged, size);
  }

  /** False only if no subset has this sum. */
  boolean mayContain(long sum) {
    int place = Arrays.binarySearch(runs, sum);
    return place >= 0 || (-place - 1) % 2 == 1;
  }

  /** Whether some subset has each sum that {@link #mayContain} accepts. */
  boolean isExact() {
    return isExact;
  }
}
