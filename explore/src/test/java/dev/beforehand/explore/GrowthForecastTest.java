package dev.beforehand.explore;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GrowthForecastTest {
  @Test
  void aBellCurveIsForeseenEarlyAndNeverTakenForMuchMoreThanItIs() {
    long[] levels =
        IntStream.range(0, 80)
            .mapToLong(level -> (long) (1e6 * Math.exp(-Math.pow(level - 40, 2) / 200)))
            .toArray();
    long whole = Arrays.stream(levels).sum();
    GrowthForecast forecast = new GrowthForecast();
    long cost = 0;
    long costWhenWarned = whole;
    for (long level : levels) {
      cost += level;
      forecast.onLevel(cost);
      assertThat(forecast.total()).isLessThan(1.2 * whole);
      costWhenWarned =
          forecast.total() > whole / 2.0 ? Math.min(costWhenWarned, cost) : costWhenWarned;
    }
    assertThat(costWhenWarned).isLessThan(whole / 4);
  }
}
