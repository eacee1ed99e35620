package dev.beforehand.examples.clocks;

import com.fasterxml.uuid.Generators;
import dev.beforehand.harness.clocks.ClockExperiment;
import org.junit.jupiter.api.Test;

/** The guide's test. */
class FirstClockTest {
  @Test
  void idsGoBackWhenThreadsShareTheGenerator() {
    ClockExperiment.ofIds("uuid7", process -> Generators.timeBasedEpochGenerator()::generate)
        .faults("none")
        .assertViolates("monotonic");
  }
}
