package dev.beforehand.harness.explore;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The messages on one link, oldest first. Each is a letter: the number of a message, and the marks
 * of a monitor. Equal contents of a link are one object.
 */
final class Line extends Memo<Line> {
  /** The letters as a key. */
  static final class Contents {
    private final long[] letters;

    private Contents(long[] letters) {
      this.letters = letters;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Contents contents && Arrays.equals(letters, contents.letters);
    }

    @Override
    public int hashCode() {
      long hash = 0;
      for (long letter : letters) {
        hash = (Long.rotateLeft(hash, 29) + letter + 1) * 0x9E3779B97F4A7C15L;
      }
      return (int) (hash >>> 32);
    }
  }

  /** All contents that one link has had. The empty one has the number 0. */
  static final class Lines {
    final Pool<Contents, Line> pool = new Pool<>((id, key) -> new Line(this, id, key.letters));
    final AtomicLong letters = new AtomicLong();

    Lines() {
      pool.intern(new Contents(new long[0]));
    }
  }

  final int id;
  final long[] letters;
  private final Lines family;
  private final int marks;

  private Line(Lines family, int id, long[] letters) {
    this.family = family;
    this.id = id;
    this.letters = letters;
    int all = 0;
    for (long letter : letters) {
      all |= marksOf(letter);
    }
    this.marks = all;
    family.letters.addAndGet(letters.length);
  }

  static long letter(int message, int marks) {
    return (long) marks << 32 | message;
  }

  static int messageOf(long letter) {
    return (int) letter;
  }

  static int marksOf(long letter) {
    return (int) (letter >>> 32);
  }

  Line plus(long letter) {
    Line known = recall(letter);
    if (known != null) {
      return known;
    }
    long[] longer = Arrays.copyOf(letters, letters.length + 1);
    longer[letters.length] = letter;
    return learn(letter, longer);
  }

  Line without(int position) {
    long key = ~position;
    Line known = recall(key);
    if (known != null) {
      return known;
    }
    long[] shorter = Arrays.copyOf(letters, letters.length - 1);
    System.arraycopy(letters, position + 1, shorter, position, shorter.length - position);
    return learn(key, shorter);
  }

  Line withoutMarks(int gone) {
    if ((marks & gone) == 0) {
      return this;
    }
    long key = Long.MIN_VALUE | gone;
    Line known = recall(key);
    return known != null
        ? known
        : learn(key, Arrays.stream(letters).map(letter -> letter & ~letter(0, gone)).toArray());
  }

  private Line learn(long key, long[] result) {
    return remember(key, family.pool.intern(new Contents(result)));
  }
}
