package dev.beforehand.explore.store;

/**
 * Where each {@link dev.beforehand.explore.process.Observation} was first seen, as an edge of the
 * {@link StateQueue}.
 */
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
