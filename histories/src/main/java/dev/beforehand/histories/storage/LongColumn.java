package dev.beforehand.histories.storage;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An optional number for each event. It grows by pages, so a long history is never copied, and a
 * column that no event uses costs nothing.
 */
public final class LongColumn {
  public static final long ABSENT = Long.MIN_VALUE;
  private static final int PAGE_BITS = 13;
  private static final int PAGE = 1 << PAGE_BITS;
  private static final long[] EMPTY = {};

  // Values are stored xor ABSENT, so that a fresh page reads as absent.
  private long[][] pages = {EMPTY};

  public void set(int index, @Nullable Long value) {
    if (value != null) {
      set(index, value.longValue());
    }
  }

  public void set(int index, long value) {
    int page = index >>> PAGE_BITS;
    int offset = index & (PAGE - 1);
    if (page >= pages.length) {
      int old = pages.length;
      pages = Arrays.copyOf(pages, page * 2);
      Arrays.fill(pages, old, pages.length, EMPTY);
    }
    if (offset >= pages[page].length) {
      int length = page > 0 ? PAGE : Math.min(PAGE, Math.max(128, offset * 2));
      pages[page] = Arrays.copyOf(pages[page], length);
    }
    pages[page][offset] = value ^ ABSENT;
  }

  public long get(int index) {
    int page = index >>> PAGE_BITS;
    int offset = index & (PAGE - 1);
    return page < pages.length && offset < pages[page].length
        ? pages[page][offset] ^ ABSENT
        : ABSENT;
  }

  public @Nullable Long boxed(int index) {
    long value = get(index);
    return value == ABSENT ? null : value;
  }
}
