package dev.beforehand.explore.store;

import java.util.Arrays;

/**
 * The successors of one page of states. They are made one at a time, each as a <em>draft</em> that
 * starts as a copy of its parent. Then they are sorted by shard, added to the visited set, and cut
 * down to those that were new there.
 */
public final class SuccessorBuffer {
  public final FirstObservations observations = new FirstObservations();

  private final BitLayout layout;
  private final int words;
  private long[] keys;
  private long[] edges = new long[64];
  private long[] sleepSets = new long[edges.length];
  private int count;
  private int draft;

  // The successors sorted by shard. An index is complemented once its state is known to be new.
  private final int[] shardEnds = new int[VisitedStateSet.SHARDS + 1];
  private int[] sortedIndexes = new int[0];
  private int[] sortedHashes = new int[0];
  private int[] hashes = new int[0];

  public SuccessorBuffer(BitLayout layout) {

    this.layout = layout;
    this.words = layout.words;
    this.keys = new long[edges.length * words];
  }

  public void clear() {
    count = 0;
    observations.clear();
  }

  /** Starts a draft, in place of any that was not kept. */
  public void begin(long[] parent, int at, long edge) {
    if (count == edges.length) {
      edges = Arrays.copyOf(edges, 2 * count);
      sleepSets = Arrays.copyOf(sleepSets, 2 * count);
      keys = Arrays.copyOf(keys, 2 * count * words);
    }
    draft = count * words;
    edges[count] = edge;
    PackedKeys.copy(parent, at, keys, draft, words);
  }

  public long edge() {
    return edges[count];
  }

  /** Changes the edge that leads to the draft. */
  public void setEdge(long edge) {
    edges[count] = edge;
  }

  public int get(int slot) {
    return layout.get(keys, draft, slot);
  }

  public void set(int slot, int value) {
    layout.set(keys, draft, slot, value);
  }

  public void increment(int slot) {
    set(slot, get(slot) + 1);
  }

  /** Records a mask of observations about the step that leads to the draft. */
  public void observe(long observed) {
    observations.record(observed, edges[count]);
  }

  /** Keeps the draft as a successor. */
  public void keep() {
    count++;
  }

  public int size() {
    return count;
  }

  /** Gives the successors from an index on the mask of the moves that need not be made in them. */
  public void setSleepSets(int from, long asleep) {
    for (int i = from; i < count; i++) {
      sleepSets[i] = asleep;
    }
  }

  public void sortByShard() {
    if (hashes.length < count) {
      hashes = new int[edges.length];
      sortedHashes = new int[edges.length];
      sortedIndexes = new int[edges.length];
    }
    Arrays.fill(shardEnds, 0);
    for (int i = 0; i < count; i++) {
      hashes[i] = PackedKeys.hash(keys, i * words, words);
      shardEnds[VisitedStateSet.shardOf(hashes[i]) + 1]++;
    }
    for (int shard = 0; shard < VisitedStateSet.SHARDS; shard++) {
      shardEnds[shard + 1] += shardEnds[shard];
    }
    for (int i = 0; i < count; i++) {
      int place = shardEnds[VisitedStateSet.shardOf(hashes[i])]++;
      sortedIndexes[place] = i;
      sortedHashes[place] = hashes[i];
    }
  }

  /**
   * Adds one shard's successors to the set, and returns what {@link VisitedStateSet#prefetch} did.
   */
  public long addTo(VisitedStateSet seen, int shard) {
    int from = shard == 0 ? 0 : shardEnds[shard - 1];
    int to = shardEnds[shard];
    long fetched = seen.prefetch(shard, sortedHashes, from, to);
    for (int place = from; place < to; place++) {
      int index = sortedIndexes[place];
      if (seen.add(keys, index * words, sortedHashes[place])) {
        sortedIndexes[place] = ~index;
      }
    }
    return fetched;
  }

  /** Drops the successors that had been seen before. The others keep their order. */
  public void retainNew() {
    int[] isNew = hashes;
    for (int place = 0; place < count; place++) {
      int index = sortedIndexes[place];
      isNew[index ^ (index >> 31)] = index >>> 31;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      edges[kept] = edges[i];
      sleepSets[kept] = sleepSets[i];
      PackedKeys.copy(keys, i * words, keys, kept * words, words);
      kept += isNew[i];
    }
    count = kept;
  }

  public void appendTo(StateQueue queue) {
    queue.addAll(keys, edges, sleepSets, count);
  }
}
