package dev.beforehand.faults;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.run.ActiveFaults;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FaultTest {
  @Test
  void aDelayUntilItsEndKeepsEachMessageUntilThenAlsoWhenItIsMoved() {
    Fault fault =
        Fault.delayUntilEnd(Duration.ZERO, Duration.ZERO, 0, 1)
            .during(100, 50)
            .on(1, 2, List.of())
            .inBothDirections()
            .withStrength(0, 1);
    ActiveFaults faults = new ActiveFaults(List.of(fault), new SplittableRandom(1), any -> {});
    assertThat(faults.delay(2, 1, 110)).isEqualTo(40);
    assertThat(faults.delay(1, 2, 150)).isZero();
  }

  @Test
  void aNegativeDelayIsRefused() {
    assertThatThrownBy(() -> Fault.delay(Duration.ZERO, ofMillis(1), 0, 1, ofMillis(-1)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("negative amount");
  }
}
