package dev.beforehand.explore.system;

import dev.beforehand.explore.store.ConcurrentInterner;
import dev.beforehand.explore.store.MemoTable;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The messages on one link, oldest first. Each entry is a message's id with the marks that a {@link
 * PropertyMonitor} has put on it. Equal contents of a link are one immutable object, which
 * remembers the result of each operation on it.
 */
final class ChannelContents extends MemoTable<ChannelContents> {
  /** The entries as a key of a hash map. */
  static final class EntriesKey {
    private final long[] entries;

    private EntriesKey(long[] entries) {
      this.entries = entries;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof EntriesKey key && Arrays.equals(entries, key.entries);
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

  /** All contents that one link has had. The empty one has the id 0. */
  static final class ChannelInterner {
    final ConcurrentInterner<EntriesKey, ChannelContents> contents =
        new ConcurrentInterner<>((id, key) -> new ChannelContents(this, id, key.entries));
    private final AtomicLong entries = new AtomicLong();

    ChannelInterner() {
      contents.intern(new EntriesKey(new long[0]));
    }

    /** An estimate of the memory that they take. */
    long bytes() {
      return 300L * contents.size() + Long.BYTES * entries.get();
    }
  }

  final int id;
  final long[] entries;
  private final ChannelInterner interner;
  private final int marks;

  private ChannelContents(ChannelInterner interner, int id, long[] entries) {
    this.interner = interner;
    this.id = id;
    this.entries = entries;
    this.marks = marksOf(Arrays.stream(entries).reduce(0, (all, entry) -> all | entry));
    interner.entries.addAndGet(entries.length);
  }

  private static long entry(int message, int marks) {
    return (long) marks << 32 | message;
  }

  static int messageOf(long entry) {
    return (int) entry;
  }

  static int marksOf(long entry) {
    return (int) (entry >>> 32);
  }

  ChannelContents plus(int message, int messageMarks) {
    long entry = entry(message, messageMarks);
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

  ChannelContents withoutMarks(int gone) {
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
    return putIfAbsent(key, interner.contents.intern(new EntriesKey(result)));
  }
}
