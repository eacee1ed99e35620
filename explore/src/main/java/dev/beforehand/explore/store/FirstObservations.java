package dev.beforehand.explore.store;

/** For each bit of a mask of observations, the {@link StateQueue#edge} where it was first seen. */
public final class FirstObservations {
  private final long[] edges = new long[Long.SIZE];
  private long seen;

  public void record(long observed, long edge) {
    for (long fresh = observed & ~seen; fresh != 0; fresh &= fresh - 1) {
      edges[Long.numberOfTrailingZeros(fresh)] = edge;
    }
    seen |= observed;
  }

  public void addAll(FirstObservations later) {
    for (long rest = later.seen; rest != 0; rest &= rest - 1) {
      long observation = Long.lowestOneBit(rest);
      record(observation, later.edgeOf(observation));
    }
  }

  void clear() {
    seen = 0;
  }

  public long seen() {
    return seen;
  }

  public long edgeOf(long observation) {
    return edges[Long.numberOfTrailingZeros(observation)];
  }
}
