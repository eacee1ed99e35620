package dev.beforehand.impl.step;

import java.util.List;
import java.util.SplittableRandom;

/** Where a runtime gets the numbers that a handler draws. */
public interface RandomSource {

  /** A number from 0 to {@code bound - 1}. */
  int draw(int bound);

  /**
   * Gives these numbers again, modulo the bound. Any further ones are always the same, but vary, so
   * that a handler which draws until it is content does return.
   */
  static RandomSource replaying(List<Integer> values) {
    return new RandomSource() {
      private int drawn;

      @Override
      public int draw(int bound) {
        int index = drawn++;
        return index < values.size()
            ? Math.floorMod(values.get(index), bound)
            : new SplittableRandom(index).nextInt(bound);
      }
    };
  }
}
