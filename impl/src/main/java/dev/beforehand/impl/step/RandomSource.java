package dev.beforehand.impl.step;

import java.util.Iterator;
import java.util.List;

/** Where a runtime gets the numbers that a handler draws. */
public interface RandomSource {
  /** Draws 0 each time. */
  RandomSource ZEROS = bound -> 0;

  /** A number from 0 to {@code bound - 1}. */
  int draw(int bound);

  /** Gives these numbers again, modulo the bound, and then zeros. */
  static RandomSource replaying(List<Integer> values) {
    if (values.isEmpty()) {
      return ZEROS;
    }
    Iterator<Integer> rest = values.iterator();
    return bound -> rest.hasNext() ? Math.floorMod(rest.next(), bound) : 0;
  }
}
