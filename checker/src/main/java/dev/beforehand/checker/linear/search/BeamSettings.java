package dev.beforehand.checker.linear.search;

/**
 * How thoroughly a stretch of the history is searched.
 *
 * @param width how many orders are carried from one return to the next
 * @param maxVariants how many orders are kept that differ only in the indeterminate operations they
 *     took
 * @param relaxed whether such orders are merged into one that took only what all of them took. That
 *     allows too much, so it can refute a history but never pass one
 * @param recentOnly whether old indeterminate operations are passed over. Most take effect soon or
 *     never
 */
record BeamSettings(int width, int maxVariants, boolean relaxed, boolean recentOnly) {
  static BeamSettings of(int width, int round, boolean relaxed) {
    int scale = 1 << (2 * Math.min(round, 10));
    return new BeamSettings(
        width * scale, relaxed ? Integer.MAX_VALUE : scale, relaxed, round == 0);
  }

  /** The level from which indeterminate calls are tried, with this many operations open. */
  int oldestLevelTried(int level, int open) {
    return recentOnly ? level - width / 4 * (open + 4) : 0;
  }
}
