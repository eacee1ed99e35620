package dev.beforehand.explore.store;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A small map from numbers to results, which threads read without a lock. It is a superclass and no
 * field, since the search looks here for each step and every pointer on the way costs.
 */
public abstract class MemoTable<V> {
  private record MemoEntry<V>(long key, V value) {}

  private static final VarHandle ENTRY = MethodHandles.arrayElementVarHandle(MemoEntry[].class);
  private static final MemoEntry<?>[] EMPTY = new MemoEntry<?>[1];

  private volatile @Nullable MemoEntry<?>[] table = EMPTY;
  private int size;

  @SuppressWarnings("unchecked") // Only putIfAbsent fills the table.
  public final @Nullable V lookup(long key) {
    @Nullable MemoEntry<?>[] entries = table;
    int mask = entries.length - 1;
    for (int i = hash(key) & mask; ; i = (i + 1) & mask) {
      MemoEntry<?> entry = (MemoEntry<?>) ENTRY.getAcquire(entries, i);
      if (entry == null) {
        return null;
      }
      if (entry.key == key) {
        return (V) entry.value;
      }
    }
  }

  /** Keeps the value, unless another thread has been quicker. */
  public final synchronized V putIfAbsent(long key, V value) {
    V known = lookup(key);
    if (known != null) {
      return known;
    }
    @Nullable MemoEntry<?>[] entries = table;
    if (2 * ++size > entries.length) {
      entries = new MemoEntry<?>[Math.max(8, 2 * entries.length)];
      for (MemoEntry<?> entry : table) {
        if (entry != null) {
          place(entries, entry);
        }
      }
    }
    place(entries, new MemoEntry<>(key, value));
    table = entries;
    return value;
  }

  private static void place(@Nullable MemoEntry<?>[] entries, MemoEntry<?> entry) {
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
