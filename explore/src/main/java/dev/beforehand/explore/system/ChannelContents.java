package dev.beforehand.explore.system;

import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.MemoTable;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The messages on one link, oldest first. Each is a letter: the number of a message, and the marks
 * of a monitor. Equal contents of a link are one object.
 */
public final class ChannelContents extends MemoTable<ChannelContents> {
  /** The letters as a key. */
  static final class EntriesKey {
    private final long[] entries;

    private EntriesKey(long[] entries) {
      this.entries = entries;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof EntriesKey contents && Arrays.equals(entries, contents.entries);
    }

    @Override
    public int hashCode() {
      long hash = 0;
      for (long entry : entries) {
        hash = (Long.rotateLeft(hash, 29) + entry + 1) * 0x9E3779B97F4A7C15L;
      }
      return (int) (hash >>> 32);
    }
  }

  /** All contents that one link has had. The empty one has the number 0. */
  public static final class ChannelInterner {
    public final ConcurrentInterner<EntriesKey, ChannelContents> pool =
        new ConcurrentInterner<>((id, key) -> new ChannelContents(this, id, key.entries));
    final AtomicLong entries = new AtomicLong();

    ChannelInterner() {
      pool.intern(new EntriesKey(new long[0]));
    }
  }

  public final int id;
  final long[] entries;
  private final ChannelInterner interner;
  private final int marks;

  private ChannelContents(ChannelInterner interner, int id, long[] entries) {
    this.interner = interner;
    this.id = id;
    this.entries = entries;
    int all = 0;
    for (long entry : entries) {
      all |= marksOf(entry);
    }
    this.marks = all;
    interner.entries.addAndGet(entries.length);
  }

  static long entry(int message, int marks) {
    return (long) marks << 32 | message;
  }

  static int messageOf(long entry) {
    return (int) entry;
  }

  static int marksOf(long entry) {
    return (int) (entry >>> 32);
  }

  ChannelContents plus(long entry) {
    ChannelContents known = lookup(entry);
    if (known != null) {
      return known;
    }
    long[] longer = Arrays.copyOf(entries, entries.length + 1);
    longer[entries.length] = entry;
    return memoize(entry, longer);
  }

  ChannelContents without(int position) {
    long key = ~position;
    ChannelContents known = lookup(key);
    if (known != null) {
      return known;
    }
    long[] shorter = Arrays.copyOf(entries, entries.length - 1);
    System.arraycopy(entries, position + 1, shorter, position, shorter.length - position);
    return memoize(key, shorter);
  }

  public ChannelContents withoutMarks(int gone) {
    if ((marks & gone) == 0) {
      return this;
    }
    long key = Long.MIN_VALUE | gone;
    ChannelContents known = lookup(key);
    return known != null
        ? known
        : memoize(key, Arrays.stream(entries).map(entry -> entry & ~entry(0, gone)).toArray());
  }

  private ChannelContents memoize(long key, long[] result) {
    return putIfAbsent(key, interner.pool.intern(new EntriesKey(result)));
  }
}
