package dev.beforehand.checker;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A true vector clock: how many events of each sender happened before some event. Immutable. A long
 * one is kept in blocks that it shares with the rows that it was merged from, so that a message
 * which brings little news costs little memory.
 */
public final class VectorRow {
  private static final int BLOCK_BITS = 7;
  private static final int BLOCK = 1 << BLOCK_BITS;
  private static final int[][] NO_BLOCKS = {};
  private static final int[] ZEROS = new int[BLOCK];

  // Most histories have few senders, and their rows need no more than this.
  private final int[] first;
  private final int[][] rest;
  private final long sum;

  private VectorRow(int[] first, int[][] rest, long sum) {
    this.first = first;
    this.rest = rest;
    this.sum = sum;
  }

  static VectorRow zeros(int columns) {
    int[][] rest = columns <= BLOCK ? NO_BLOCKS : new int[(columns - 1) / BLOCK][];
    Arrays.fill(rest, ZEROS);
    return new VectorRow(new int[Math.min(columns, BLOCK)], rest, 0);
  }

  public int get(int column) {
    return column < BLOCK ? first[column] : rest[(column >> BLOCK_BITS) - 1][column & (BLOCK - 1)];
  }

  /**
   * The columns whose entries are not 0, in order. Blocks that no message has touched cost nothing.
   */
  @SuppressWarnings("ReferenceEquality") // A shared block is the same array.
  public IntStream nonZeroColumns() {
    IntStream.Builder columns = IntStream.builder();
    for (int block = 0; block <= rest.length && sum > 0; block++) {
      int[] entries = block == 0 ? first : rest[block - 1];
      for (int i = 0; entries != ZEROS && i < entries.length; i++) {
        if (entries[i] > 0) {
          columns.add(block * BLOCK + i);
        }
      }
    }
    return columns.build();
  }

  long sum() {
    return sum;
  }

  /** The larger of each pair of entries, but with this count in this column. */
  @SuppressWarnings("ReferenceEquality") // A shared block is the same array.
  VectorRow merge(VectorRow other, int column, int count) {
    int[][] blocks = rest.length == 0 ? rest : new int[rest.length][];
    int[] head = first;
    long total = sum;
    for (int block = 0; block <= rest.length; block++) {
      int[] own = block == 0 ? first : rest[block - 1];
      int[] theirs = block == 0 ? other.first : other.rest[block - 1];
      boolean hasColumn = block == column >> BLOCK_BITS;
      int[] merged = own;
      if (hasColumn || own != theirs) {
        merged = hasColumn ? max(own, theirs) : sharedMax(own, theirs);
        if (hasColumn) {
          merged[column & (BLOCK - 1)] = count;
        }
        for (int i = 0; i < own.length; i++) {
          total += merged[i] - own[i];
        }
      }
      if (block == 0) {
        head = merged;
      } else {
        blocks[block - 1] = merged;
      }
    }
    return new VectorRow(head, blocks, total);
  }

  private static int[] sharedMax(int[] own, int[] theirs) {
    boolean ownAhead = false;
    boolean theirsAhead = false;
    for (int i = 0; i < own.length; i++) {
      ownAhead |= own[i] > theirs[i];
      theirsAhead |= own[i] < theirs[i];
    }
    return !ownAhead ? theirs : !theirsAhead ? own : max(own, theirs);
  }

  private static int[] max(int[] own, int[] theirs) {
    int[] merged = new int[own.length];
    for (int i = 0; i < merged.length; i++) {
      merged[i] = Math.max(own[i], theirs[i]);
    }
    return merged;
  }
}
