package dev.beforehand.explore.store;

import java.util.Arrays;
import java.util.List;

/**
 * Packs a state, which is a row of small numbers called slots, into a few longs: its key. No key is
 * 0 in its first word, so that a table can use 0 for an empty place.
 */
public final class BitLayout {
  /** A number does not fit its slot. The search then takes a wider layout, and tries again. */
  public static final class SlotOverflow extends RuntimeException {
    SlotOverflow() {
      super(null, null, false, false);
    }
  }

  /** How many bits a slot needs now, and whether it may come to need more. */
  public record SlotWidth(int bits, boolean grows) {
    public static SlotWidth upTo(int largest, boolean grows) {
      int bits = Integer.SIZE - Integer.numberOfLeadingZeros(largest);
      return new SlotWidth(bits, grows && largest > 0);
    }
  }

  private static final int MAX_BITS = Integer.SIZE - 1;

  public final int words;
  private final int[] word;
  private final int[] shift;
  private final int[] mask;

  public BitLayout(List<SlotWidth> widths) {
    int slots = widths.size();
    int[] bits = widths.stream().mapToInt(SlotWidth::bits).toArray();
    word = new int[slots];
    shift = new int[slots];
    mask = new int[slots];

    int count = 1;
    while (!spread(bits, count)) {
      count++;
    }
    words = count;
    for (int index = 0; index < words; index++) {
      fill(index, bits, widths);
    }
  }

  /** Puts each slot, widest first, in the emptiest word. */
  private boolean spread(int[] bits, int count) {
    int[] used = new int[count];
    used[0] = 1;
    Integer[] widestFirst = new Integer[bits.length];
    Arrays.setAll(widestFirst, slot -> slot);
    Arrays.sort(widestFirst, (a, b) -> Integer.compare(bits[b], bits[a]));
    for (int slot : widestFirst) {
      int emptiest = 0;
      for (int index = 1; index < count; index++) {
        emptiest = used[index] < used[emptiest] ? index : emptiest;
      }
      word[slot] = emptiest;
      used[emptiest] += bits[slot];
      if (used[emptiest] > Long.SIZE) {
        return false;
      }
    }
    return true;
  }

  /** Shares out a word. Its spare bits go to the slots that grow, which puts off an overflow. */
  private void fill(int index, int[] bits, List<SlotWidth> widths) {
    int next = index == 0 ? 1 : 0;
    int spare = Long.SIZE - next;
    int growing = 0;
    for (int slot = 0; slot < bits.length; slot++) {
      if (word[slot] == index) {
        spare -= bits[slot];
        growing += widths.get(slot).grows() ? 1 : 0;
      }
    }
    for (int slot = 0; slot < bits.length; slot++) {
      if (word[slot] == index) {
        int extra = widths.get(slot).grows() ? spare / growing-- : 0;
        int width = Math.min(MAX_BITS, bits[slot] + extra);
        spare -= extra;
        shift[slot] = next;
        mask[slot] = (int) ((1L << width) - 1);
        next += width;
      }
    }
  }

  /** The key in which every slot is 0. */
  long[] blank() {
    long[] key = new long[words];
    key[0] = 1;
    return key;
  }

  public int get(long[] keys, int at, int slot) {
    return (int) (keys[at + word[slot]] >>> shift[slot]) & mask[slot];
  }

  void set(long[] keys, int at, int slot, int value) {
    int most = mask[slot];
    if (value > most) {
      throw new SlotOverflow();
    }
    int index = at + word[slot];
    keys[index] = (keys[index] & ~((long) most << shift[slot])) | (long) value << shift[slot];
  }

  /** Writes a key of a narrower layout in this one. */
  void convert(BitLayout old, long[] from, int fromAt, long[] to, int toAt) {
    Arrays.fill(to, toAt, toAt + words, 0);
    to[toAt] = 1;
    for (int slot = 0; slot < word.length; slot++) {
      set(to, toAt, slot, old.get(from, fromAt, slot));
    }
  }
}
