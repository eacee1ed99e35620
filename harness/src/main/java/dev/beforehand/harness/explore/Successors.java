package dev.beforehand.harness.explore;

import java.util.Arrays;

/**
 * The states that follow from one page of states. They are made one at a time, each as a draft that
 * starts as a copy of its parent, and then sifted down to those that are new.
 */
final class Successors {
  final Sightings sightings = new Sightings();

  private final Model model;
  private final Layout layout;
  private final int words;
  private long[] keys;
  private long[] edges = new long[64];
  private int count;
  private int draft;

  // The successors sorted by shard. An index is complemented once its state is known to be new.
  private final int[] shardEnds = new int[StateSet.SHARDS + 1];
  private int[] sortedIndexes = new int[0];
  private int[] sortedHashes = new int[0];
  private int[] hashes = new int[0];

  Successors(Model model, Layout layout) {
    this.model = model;
    this.layout = layout;
    this.words = layout.words;
    this.keys = new long[edges.length * words];
  }

  void clear() {
    count = 0;
    sightings.clear();
  }

  /** Starts a draft, in place of any that was not kept. */
  void begin(long[] parent, int at, long edge) {
    if (count == edges.length) {
      edges = Arrays.copyOf(edges, 2 * count);
      keys = Arrays.copyOf(keys, 2 * count * words);
    }
    draft = count * words;
    edges[count] = edge;
    Keys.copy(parent, at, keys, draft, words);
  }

  long edge() {
    return edges[count];
  }

  int get(int slot) {
    return layout.get(keys, draft, slot);
  }

  void set(int slot, int value) {
    layout.set(keys, draft, slot, value);
  }

  void increment(int slot) {
    set(slot, get(slot) + 1);
  }

  Line line(int slot) {
    return model.lines[slot].pool.get(get(slot));
  }

  /** Takes these marks off all messages that are on their way. */
  void unmarkMessages(int marks) {
    for (int link = model.links; link < model.copies; link++) {
      set(link, line(link).withoutMarks(marks).id);
    }
  }

  /** Notes signs that the step to the draft shows. */
  void see(long signs) {
    sightings.note(signs, edges[count]);
  }

  void keep() {
    count++;
  }

  void sortByShard() {
    if (hashes.length < count) {
      hashes = new int[edges.length];
      sortedHashes = new int[edges.length];
      sortedIndexes = new int[edges.length];
    }
    Arrays.fill(shardEnds, 0);
    for (int i = 0; i < count; i++) {
      hashes[i] = Keys.hash(keys, i * words, words);
      shardEnds[StateSet.shardOf(hashes[i]) + 1]++;
    }
    for (int shard = 0; shard < StateSet.SHARDS; shard++) {
      shardEnds[shard + 1] += shardEnds[shard];
    }
    for (int i = 0; i < count; i++) {
      int place = shardEnds[StateSet.shardOf(hashes[i])]++;
      sortedIndexes[place] = i;
      sortedHashes[place] = hashes[i];
    }
  }

  /** Adds one shard's successors to the set, and returns what {@link StateSet#prefetch} did. */
  long addTo(StateSet seen, int shard) {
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
  void sift() {
    int[] isNew = hashes;
    for (int place = 0; place < count; place++) {
      int index = sortedIndexes[place];
      isNew[index ^ (index >> 31)] = index >>> 31;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      edges[kept] = edges[i];
      Keys.copy(keys, i * words, keys, kept * words, words);
      kept += isNew[i];
    }
    count = kept;
  }

  void appendTo(Trail trail) {
    trail.addAll(keys, edges, count);
  }
}
