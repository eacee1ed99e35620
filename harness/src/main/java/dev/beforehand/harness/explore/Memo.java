package dev.beforehand.harness.explore;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A small map from numbers to results, which threads read without a lock. It is a superclass and no
 * field, since the search looks here for each step and every pointer on the way costs.
 */
abstract class Memo<V> {
  private record Entry<V>(long key, V value) {}

  private static final VarHandle ENTRY = MethodHandles.arrayElementVarHandle(Entry[].class);
  private static final Entry<?>[] EMPTY = new Entry<?>[1];

  private volatile @Nullable Entry<?>[] table = EMPTY;
  private int size;

  @SuppressWarnings("unchecked") // Only remember fills the table.
  final @Nullable V recall(long key) {
    @Nullable Entry<?>[] entries = table;
    int mask = entries.length - 1;
    for (int i = hash(key) & mask; ; i = (i + 1) & mask) {
      Entry<?> entry = (Entry<?>) ENTRY.getAcquire(entries, i);
      if (entry == null) {
        return null;
      }
      if (entry.key == key) {
        return (V) entry.value;
      }
    }
  }

  /** Keeps the value, unless another thread has been quicker. */
  final synchronized V remember(long key, V value) {
    V known = recall(key);
    if (known != null) {
      return known;
    }
    @Nullable Entry<?>[] entries = table;
    if (2 * ++size > entries.length) {
      entries = new Entry<?>[Math.max(8, 2 * entries.length)];
      for (Entry<?> entry : table) {
        if (entry != null) {
          place(entries, entry);
        }
      }
    }
    place(entries, new Entry<>(key, value));
    table = entries;
    return value;
  }

  private static void place(@Nullable Entry<?>[] entries, Entry<?> entry) {
    int mask = entries.length - 1;
    int i = hash(entry.key) & mask;
    while (entries[i] != null) {
      i = (i + 1) & mask;
    }
    ENTRY.setRelease(entries, i, entry);
  }

  private static int hash(long key) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> 36);
  }
}
