package dev.beforehand.checker.linear.search;

import java.util.Comparator;

/**
 * One way to order the operations so far, cut down to what its future depends on. Immutable once it
 * is in a {@link ConfigurationSet}.
 *
 * <p>Each open operation has two marks. <i>Done</i>: it need not be placed any more. <i>Spent</i>:
 * it cannot be. An update that is done and not spent may have been overwritten unseen, or may be
 * still to come, so one order stands for both.
 */
@SuppressWarnings("ArrayRecordComponent") // Configurations are compared only by dominance.
record Configuration(
    Object state,
    long[] marks,
    IndeterminateUsage used,
    LinearizedPrefix prefix,
    boolean lastStepUnobserved) {
  /** Puts first the orders that have given away least. */
  static final Comparator<Configuration> LEAST_CONSTRAINED_FIRST =
      (a, b) ->
          a.used.cost != b.used.cost
              ? a.used.cost - b.used.cost
              : a.constraintScore() - b.constraintScore();

  static boolean isDone(long[] marks, int slot) {
    return (marks[2 * (slot >> 6)] & (1L << slot)) != 0;
  }

  static boolean isSpent(long[] marks, int slot) {
    return (marks[2 * (slot >> 6) + 1] & (1L << slot)) != 0;
  }

  static void markDone(long[] marks, int slot) {
    marks[2 * (slot >> 6)] |= 1L << slot;
  }

  static void markSpent(long[] marks, int slot) {
    marks[2 * (slot >> 6) + 1] |= 1L << slot;
  }

  static void clear(long[] marks, int slot) {
    marks[2 * (slot >> 6)] &= ~(1L << slot);
    marks[2 * (slot >> 6) + 1] &= ~(1L << slot);
  }

  /** Whether these marks owe no more and allow no less than the other's. */
  boolean marksDominate(Configuration other) {
    for (int i = 0; i < marks.length; i += 2) {
      if (((other.marks[i] & ~marks[i]) | (marks[i + 1] & ~other.marks[i + 1])) != 0) {
        return false;
      }
    }
    return true;
  }

  private int constraintScore() {
    int score = 0;
    for (int i = 0; i < marks.length; i += 2) {
      score += 2 * Long.bitCount(marks[i + 1]) - Long.bitCount(marks[i]);
    }
    return score;
  }
}
