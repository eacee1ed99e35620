package dev.beforehand.examples.clocks;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.uuid.Generators;
import dev.beforehand.harness.clocks.ClockExperiment;
import org.junit.jupiter.api.Test;

/** The guide's test. */
class FirstClockTest {
  @Test
  void idsGoBackWhenThreadsShareTheGenerator() {
    assertThatThrownBy(FirstClockTest::test).hasMessageContaining("held up");
  }

  private static void test() {
    ClockExperiment.ofIds("uuid7", process -> Generators.timeBasedEpochGenerator()::generate)
        .faults("none")
        .assertHolds("monotonic");
  }
}
