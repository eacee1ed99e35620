package dev.beforehand.checker.linear;

/**
 * How thoroughly a stretch of the history is searched.
 *
 * @param width how many orders are carried from one return to the next
 * @param rivals how many orders are kept that differ only in the indeterminate operations they took
 * @param lenient whether such orders are merged into one that took only what all of them took. That
 *     allows too much, so it can refute a history but never pass one
 * @param hasty whether old indeterminate operations are passed over. Most take effect soon or never
 */
record Effort(int width, int rivals, boolean lenient, boolean hasty) {
  static Effort of(int width, int round, boolean lenient) {
    int scale = 1 << (2 * Math.min(round, 10));
    return new Effort(width * scale, lenient ? Integer.MAX_VALUE : scale, lenient, round == 0);
  }

  /** The level from which indeterminate calls are tried, with this many operations open. */
  int horizon(int level, int open) {
    return hasty ? level - width / 4 * (open + 4) : 0;
  }
}
