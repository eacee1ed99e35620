package dev.beforehand.harness;

import dev.beforehand.histories.InputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Part {@code index} of {@code count} equal parts of a range of seeds, counted from 1. */
public record Shard(int index, int count) {
  /** The whole range. */
  public static final Shard ALL = new Shard(1, 1);

  public Shard {
    if (index < 1 || index > count) {
      throw new InputException("a shard is i/n with i from 1 to n, not " + index + "/" + count);
    }
  }

  /** The shard written as {@code 2/4}. */
  public static Shard parse(String text) {
    Matcher parts = Pattern.compile("(\\d{1,9})/(\\d{1,9})").matcher(text.strip());
    if (!parts.matches()) {
      throw new InputException("a shard is i/n, such as 2/4, not '" + text + "'");
    }
    return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
  }

  /** How many of the runs come before this shard's. */
  long start(long runs) {
    return (index - 1) * (runs / count) + Math.min(index - 1, runs % count);
  }

  /** How many of the runs are this shard's. */
  long size(long runs) {
    return runs / count + (index <= runs % count ? 1 : 0);
  }

  @Override
  public String toString() {
    return index + "/" + count;
  }
}
