package dev.beforehand.harness.clocks;

import static dev.beforehand.histories.util.Durations.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.Fault;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What physical clocks show under a protocol. */
class PhysicalStartTest {
  @ParameterizedTest
  @ValueSource(classes = {HybridClocks.GivesUp.class, HybridClocks.ViaDouble.class})
  void aUsersClockMeetsRealDatesAndLongStepsAndItsFailureReplays(Class<? extends Clock> clock) {
    Experiment test =
        Beforehand.test("lamport").clock(clock).faults("skew").threads(1).reportTo(null);
    Failure failure = test.assertViolates("clock-condition").outcome().failures().get(0);
    Report again = test.replay(failure.replayFile().get());
    assertThat(again.findings().get("clock-condition").summary())
        .isEqualTo(failure.finding().summary());
  }

  private static LongSummaryStatistics wallTimes(Fault... plan) {
    History history =
        Beforehand.test("lamport")
            .clock("wall")
            .plan(List.of(plan))
            .runs(1)
            .shrink(false)
            .search()
            .history()
            .orElseThrow();
    return history.events().stream()
        .filter(event -> event.clock() != null)
        .mapToLong(event -> ((Stamp.Scalar) event.clock()).value())
        .summaryStatistics();
  }

  @Test
  void aBuiltInClockStartsSoonAfter1970AndNeverBefore() {
    assertThat(wallTimes().getMin()).isBetween(10 * SECOND, 11 * SECOND);
    Fault hourBack = Fault.skew(Duration.ZERO, Duration.ofSeconds(1), 0, Duration.ofHours(-1), -1);
    assertThat(wallTimes(hourBack, hourBack).getMin()).isBetween(0L, 3 * SECOND);
  }
}
