package dev.beforehand.explore.store;

import java.util.Arrays;

/**
 * The set of all states seen so far. It keeps whole keys and no fingerprints, so that no two states
 * are ever taken for one. It is split by hash into shards, each an open-addressed table that one
 * thread at a time may use.
 */
public final class VisitedStateSet {
  public static final int SHARDS = 64;

  private static final long[] RELEASED = new long[0];

  private final class HashShard {
    private long[] table = new long[16 * words];
    private int mask = 15;
    private int size;

    boolean add(long[] keys, int at, int hash) {
      long[] slots = table;
      long first = keys[at];
      for (int place = hash & mask; ; place = (place + 1) & mask) {
        int start = place * words;
        long found = slots[start];
        if (found == first && PackedKeys.equal(slots, start, keys, at, words)) {
          return false;
        }
        if (found == 0) {
          PackedKeys.copy(keys, at, slots, start, words);
          if (++size > mask - (mask >> 2)) {
            grow();
          }
          return true;
        }
      }
    }

    private void grow() {
      long[] old = table;
      table = new long[Math.multiplyExact(2, old.length)];
      mask = 2 * mask + 1;
      size = 0;
      for (int at = 0; at < old.length; at += words) {
        if (old[at] != 0) {
          add(old, at, PackedKeys.hash(old, at, words));
        }
      }
    }
  }

  private final int words;
  private final HashShard[] shards = new HashShard[SHARDS];

  public VisitedStateSet(int words) {
    this.words = words;
    Arrays.setAll(shards, any -> new HashShard());
  }

  /** The top bits of a hash choose the shard, and the others the place in it. */
  static int shardOf(int hash) {
    return hash >>> (Integer.SIZE - Integer.numberOfTrailingZeros(SHARDS));
  }

  /** Adds a key, and says whether it is new. */
  boolean add(long[] keys, int at, int hash) {
    return shards[shardOf(hash)].add(keys, at, hash);
  }

  /**
   * Reads the places of some hashes of one shard. These reads wait for memory side by side, where
   * those of {@link #add} would wait in turn. The caller must keep the result, or they are dropped.
   */
  long prefetch(int shard, int[] hashes, int from, int to) {
    long[] table = shards[shard].table;
    int mask = shards[shard].mask;
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += table[(hashes[i] & mask) * words];
    }
    return sum;
  }

  /**
   * Moves the keys to a set of a wider layout, a shard at a time so that memory does not double.
   */
  public VisitedStateSet convert(BitLayout old, BitLayout wider) {
    VisitedStateSet converted = new VisitedStateSet(wider.words);
    long[] key = wider.blank();
    for (HashShard shard : shards) {
      for (int at = 0; at < shard.table.length; at += words) {
        if (shard.table[at] != 0) {
          wider.convert(old, shard.table, at, key, 0);
          converted.add(key, 0, PackedKeys.hash(key, 0, wider.words));
        }
      }
      shard.table = RELEASED;
    }
    return converted;
  }

  /** Gives up its memory without taking any, and is of no use afterwards. */
  public void release() {
    for (HashShard shard : shards) {
      shard.table = RELEASED;
    }
  }

  public long bytes() {
    return Arrays.stream(shards).mapToLong(shard -> shard.table.length).sum() * Long.BYTES;
  }
}
