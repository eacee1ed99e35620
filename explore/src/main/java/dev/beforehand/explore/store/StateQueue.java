package dev.beforehand.explore.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The queue of the breadth-first search: the states in the order in which they were found. For each
 * it keeps the edge that led to it, from which a path is rebuilt. Keys and sleep sets are kept only
 * until their states have been expanded.
 */
public final class StateQueue {
  /** States are stored, and handed to threads, in pages of this many. */
  public static final int PAGE = 1024;

  /** The index of the state in which no process has started. */
  public static final int ROOT = 0;

  private static final long[] DROPPED = new long[0];

  private final List<long[]> edges = new ArrayList<>();
  private final List<long[]> keys = new ArrayList<>();
  private final List<long[]> sleepSets = new ArrayList<>();
  private int words;
  private int size;
  private int droppedPages;

  public StateQueue(BitLayout layout) {
    words = layout.words;
    addAll(layout.blank(), new long[1], new long[1], 1);
  }

  /** An edge in one long: the index of a state, and the packed move that is made there. */
  public static long edge(int parent, int move) {
    return (long) parent << 32 | Integer.toUnsignedLong(move);
  }

  void addAll(long[] newKeys, long[] newEdges, long[] newSleepSets, int count) {
    for (int done = 0; done < count; ) {
      int offset = size % PAGE;
      if (offset == 0) {
        edges.add(new long[PAGE]);
        sleepSets.add(new long[PAGE]);
        keys.add(new long[PAGE * words]);
      }
      int part = Math.min(count - done, PAGE - offset);
      System.arraycopy(newEdges, done, edges.get(size / PAGE), offset, part);
      System.arraycopy(newKeys, done * words, pageOf(size), offset * words, part * words);
      System.arraycopy(newSleepSets, done, sleepSets.get(size / PAGE), offset, part);
      done += part;
      size += part;
    }
  }

  public int size() {
    return size;
  }

  /** The keys of the page that a state is on. */
  public long[] pageOf(int index) {
    return keys.get(index / PAGE);
  }

  /** The mask of the moves that need not be made in a state. */
  public long sleepSetOf(int index) {
    return sleepSets.get(index / PAGE)[index % PAGE];
  }

  public void dropKeysBefore(int index) {
    while (droppedPages < index / PAGE) {
      sleepSets.set(droppedPages, DROPPED);
      keys.set(droppedPages++, DROPPED);
    }
  }

  public void convert(BitLayout old, BitLayout wider) {
    for (int page = droppedPages; page < keys.size(); page++) {
      long[] converted = new long[PAGE * wider.words];
      for (int i = 0; i < PAGE; i++) {
        wider.convert(old, keys.get(page), i * words, converted, i * wider.words);
      }
      keys.set(page, converted);
    }
    words = wider.words;
  }

  /** The moves from the start up to and including those of the edge. */
  public List<Integer> movesTo(long last) {
    List<Integer> moves = new ArrayList<>();
    for (long edge = last; ; ) {
      moves.add((int) edge);
      int parent = (int) (edge >>> 32);
      if (parent == ROOT) {
        Collections.reverse(moves);
        return moves;
      }
      edge = edges.get(parent / PAGE)[parent % PAGE];
    }
  }

  public long bytes() {
    return (edges.size() + (long) (keys.size() - droppedPages) * (words + 1)) * PAGE * Long.BYTES;
  }
}
