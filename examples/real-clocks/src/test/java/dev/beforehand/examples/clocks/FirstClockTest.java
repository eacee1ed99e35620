package dev.beforehand.examples.clocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.uuid.Generators;
import dev.beforehand.harness.clocks.ClockExperiment;
import org.junit.jupiter.api.Test;

/** The test of docs/guides/clock.md. */
class FirstClockTest {
  @Test
  void idsGoBackWhenThreadsShareTheGenerator() {
    AssertionError failure = assertThrows(AssertionError.class, FirstClockTest::test);
    System.out.println(failure.getMessage());
    assertThat(failure).hasMessageContaining("held up");
  }

  private static void test() {
    ClockExperiment.ofIds("uuid7", process -> Generators.timeBasedEpochGenerator()::generate)
        .faults("none")
        .assertHolds("monotonic");
  }
}
