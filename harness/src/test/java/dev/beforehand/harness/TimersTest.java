package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that never fall silent, or only after a long time. */
class TimersTest {
  /** Ticks for ever, and grants once it has waited for some ticks. */
  private record Ticker(Duration tick, int ticksToGrant) implements Protocol<Integer, String> {
    @Override
    public Integer initial(Context<String> context) {
      context.setTimer("tick", tick);
      return 0;
    }

    @Override
    public Integer onRequest(Integer left, Context<String> context) {
      return ticksToGrant;
    }

    @Override
    public Integer onMessage(Integer left, Received<String> received, Context<String> context) {
      return left;
    }

    @Override
    public Integer onTimer(Integer left, String timer, Context<String> context) {
      context.setTimer("tick", tick);
      if (left == 1) {
        context.grant();
      }
      return Math.max(0, left - 1);
    }
  }

  @TempDir Path out;

  private Experiment progressOf(Duration tick, int ticksToGrant) {
    return Beforehand.test(new Ticker(tick, ticksToGrant))
        .properties("progress")
        .runs(10)
        .reportTo(out);
  }

  @Test
  void heartbeatsDoNotKeepARunFromSettling() {
    progressOf(Duration.ofMillis(20), 2).assertHolds();
  }

  @Test
  void aLongTimerIsNoLostProgress() {
    progressOf(Duration.ofMinutes(5), 3).assertHolds();
  }

  @Test
  void retriesThatNeverSucceedLoseProgressAndReplayOnlyUntilFixed() {
    Experiment stuck = progressOf(Duration.ofMillis(200), 0);
    Report.FailureFiles told = stuck.assertViolates("progress").files().get(0);
    assertThat(told.failure().violation().summary()).contains("still waits after 10 s");
    stuck.replay(told.replay()).assertViolates("progress");
    progressOf(Duration.ofMillis(200), 2).replay(told.replay()).assertNotViolated();
  }
}
