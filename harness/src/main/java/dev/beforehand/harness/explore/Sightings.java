package dev.beforehand.harness.explore;

/** Where each {@link Sign} was first seen, as an edge of the {@link Trail}. */
final class Sightings {
  private final long[] edges = new long[Long.SIZE];
  private long seen;

  void note(long signs, long edge) {
    for (long fresh = signs & ~seen; fresh != 0; fresh &= fresh - 1) {
      edges[Long.numberOfTrailingZeros(fresh)] = edge;
    }
    seen |= signs;
  }

  void addAll(Sightings later) {
    for (long rest = later.seen; rest != 0; rest &= rest - 1) {
      long sign = Long.lowestOneBit(rest);
      note(sign, later.edgeOf(sign));
    }
  }

  void clear() {
    seen = 0;
  }

  long seen() {
    return seen;
  }

  long edgeOf(long sign) {
    return edges[Long.numberOfTrailingZeros(sign)];
  }
}
