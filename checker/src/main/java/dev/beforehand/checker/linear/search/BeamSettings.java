package dev.beforehand.checker.linear.search;

/**
 * The limits of one sweep of the search. They grow fourfold with each round.
 *
 * @param width how many configurations are carried from one return to the next
 * @param maxVariants how many configurations are kept that differ only in the indeterminate
 *     operations they used
 * @param relaxed whether such variants are merged into one that used only what all of them used. It
 *     can do all that any of them can, and perhaps more, so it can refute a history but never pass
 *     one
 * @param firstSweep whether indeterminate operations are passed over if they are old, as most take
 *     effect soon or never, or if a return needs none. A frontier for which any was passed over is
 *     lossy
 */
record BeamSettings(int width, int maxVariants, boolean relaxed, boolean firstSweep) {
  static BeamSettings of(int width, int round, boolean relaxed) {
    int scale = 1 << (2 * Math.min(round, 10));
    return new BeamSettings(
        width * scale, relaxed ? Integer.MAX_VALUE : scale, relaxed, round == 0);
  }

  /** The level from which indeterminate calls are tried, with this many operations open. */
  int oldestLevelTried(int level, int open) {
    return firstSweep ? level - width / 4 * (open + 4) : 0;
  }
}
