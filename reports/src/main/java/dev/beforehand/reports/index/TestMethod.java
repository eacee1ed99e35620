package dev.beforehand.reports.index;

/** How verdicts were reached, which decides what "holds" may claim. */
public enum TestMethod {
  /** Random runs: no violation was found, which proves nothing. */
  SEARCH,
  /** Every interleaving within the stated bounds: no violation exists there. */
  EXHAUSTIVE,
  /** A saved failure was run again. */
  REPLAY,
  /** A history that the user recorded was judged. */
  HISTORY
}
