package dev.beforehand.histories.util;

import dev.beforehand.histories.InputException;

/**
 * Text for a user's regular expression to match, which throws once its characters have been read
 * too often. Java has no other way to stop an expression that backtracks catastrophically.
 */
public final class BacktrackingLimiter implements CharSequence {
  private static final long READS_PER_CHARACTER = 1_000;
  private static final long FREE_READS = 500_000_000;

  private String text;
  private long readsLeft;

  public BacktrackingLimiter(String text) {
    this.text = text;
    readsLeft = FREE_READS + READS_PER_CHARACTER * text.length();
  }

  /** Becomes the next line of the same log, with what is left of the allowance and its own. */
  public BacktrackingLimiter goOnWith(String line) {
    text = line;
    readsLeft += READS_PER_CHARACTER * line.length();
    return this;
  }

  @Override
  public char charAt(int index) {
    if (--readsLeft < 0) {
      throw new InputException(
          "the pattern backtracks without end from here on; make it more specific");
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public CharSequence subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
