package dev.beforehand.explore.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ObservationTest {
  @Test
  void noTwoObservationsOrInvariantsShareABit() {
    assertThat(
            Stream.concat(
                Arrays.stream(Observation.values()).map(observation -> observation.bit),
                IntStream.range(0, Observation.MAX_INVARIANTS).mapToObj(Observation::ofInvariant)))
        .doesNotHaveDuplicates();
  }
}
