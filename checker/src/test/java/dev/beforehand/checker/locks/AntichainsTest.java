package dev.beforehand.checker.locks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class AntichainsTest {
  private static final int SIZE = 11;

  @Property(seed = "1950", tries = 500)
  void findsAnAntichainOfTheWidthAndNoLarger(@ForAll long seed) {
    Random random = new Random(seed);
    double density = random.nextDouble() * 0.5;
    // For each element, a mask of those below it.
    int[] below = new int[SIZE];
    for (int high = 0; high < SIZE; high++) {
      for (int low = 0; low < high; low++) {
        below[high] |= random.nextDouble() < density ? below[low] | 1 << low : 0;
      }
    }
    int width =
        IntStream.range(0, 1 << SIZE)
            .filter(set -> isAntichain(set, below))
            .map(Integer::bitCount)
            .max()
            .orElseThrow();
    List<Integer> all = IntStream.range(0, SIZE).boxed().toList();
    for (int size = 2; size <= width + 1; size++) {
      int found =
          Antichains.find(all, size, (low, high) -> (below[high] & 1 << low) != 0).stream()
              .mapToInt(element -> 1 << element)
              .sum();
      assertThat(Integer.bitCount(found)).isEqualTo(size <= width ? size : 0);
      assertThat(isAntichain(found, below)).isTrue();
    }
  }

  private static boolean isAntichain(int set, int[] below) {
    for (int element = 0; element < SIZE; element++) {
      if ((set & 1 << element) != 0 && (set & below[element]) != 0) {
        return false;
      }
    }
    return true;
  }
}
