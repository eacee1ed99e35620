package dev.beforehand.checker.linear.search;

import java.util.Comparator;

/**
 * One way to linearize the operations so far, reduced to what its future depends on. It does not
 * change once it is in a {@link ConfigurationSet}.
 *
 * <p>Each open operation has two marks. <i>Done</i>: it need not be placed any more. <i>Spent</i>:
 * it cannot be. An update that is done and not spent may have been overwritten before anyone saw
 * it, or may be still to come, so one configuration stands for both.
 *
 * @param state the model's state
 * @param marks for each 64 slots, a word of done marks and a word of spent marks
 * @param used the indeterminate operations that it has placed
 * @param prefix the updates that it has placed, for an explanation
 * @param lastStepUnobserved whether its last update could have been left out or hidden, and let no
 *     read fit
 */
@SuppressWarnings("ArrayRecordComponent") // Configurations are compared only by dominance.
record Configuration(
    Object state,
    long[] marks,
    IndeterminateUsage used,
    LinearizedPrefix prefix,
    boolean lastStepUnobserved) {
  /** A guess at which configurations have the most ways to go on. The beam keeps the first. */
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

  /** Whether this has done all that the other has, and has spent no more. */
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
