package dev.beforehand.explore.process;

import dev.beforehand.impl.step.RandomSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Goes through the sequences of random numbers that one step can draw. How many it draws, and below
 * which bounds, shows only as it runs, so each run proposes the sequences that branch off its own.
 */
final class DrawEnumerator {
  /** The most sequences that are tried for one step. */
  static final int MAX_SEQUENCES = 1024;

  private final Queue<List<Integer>> prefixes = new ArrayDeque<>(List.of(List.of()));
  private int proposed = 1;
  private boolean complete = true;
  private List<Integer> prefix = List.of();
  private List<Integer> drawn = List.of();

  /** Goes to the next sequence, and says whether there is one. */
  boolean advance() {
    if (prefixes.isEmpty()) {
      return false;
    }
    prefix = prefixes.remove();
    return true;
  }

  /** The source for the first run of the step with the current sequence. */
  RandomSource source() {
    RandomSource numbers = RandomSource.replaying(prefix);
    drawn = new ArrayList<>();
    return bound -> {
      int value = numbers.draw(bound);
      if (drawn.size() >= prefix.size()) {
        proposeOthers(value, bound);
      }
      drawn.add(value);
      return value;
    };
  }

  /** Where not all values fit, those that are tried are spread over the whole range. */
  private void proposeOthers(int value, int bound) {
    int others = Math.min(bound - 1, MAX_SEQUENCES - proposed);
    complete &= others == bound - 1;
    for (int i = 1; i <= others; i++) {
      List<Integer> other = new ArrayList<>(drawn);
      other.add((int) ((value + (long) i * bound / (others + 1)) % bound));
      prefixes.add(other);
    }
    proposed += others;
  }

  /** What that run drew. */
  List<Integer> drawn() {
    return List.copyOf(drawn);
  }

  /** Whether no sequence was left out. */
  boolean isComplete() {
    return complete;
  }
}
