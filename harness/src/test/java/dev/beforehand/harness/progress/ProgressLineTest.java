package dev.beforehand.harness.progress;

import static dev.beforehand.histories.util.Durations.SECOND;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

  private ProgressPrinter printer(boolean terminal) {
    return new ProgressPrinter(
        new PrintStream(printed, true, UTF_8), terminal, nanos -> "at " + nanos / SECOND);
  }

  @Test
  void tellsTheRunsTheRateAndTheTimeLeft() {
    try (ProgressLine line = ProgressLine.counting("run", 3000, null)) {
      assertThat(line.text(20 * SECOND)).isEqualTo("0 of 3,000 runs, 20 s so far");
      line.add(1000);
      assertThat(line.text(2 * SECOND)).isEqualTo("1,000 of 3,000 runs, 500 a second, 4 s left");
    }
    try (ProgressLine line =
        ProgressLine.counting("run", ProgressLine.UNKNOWN, Duration.ofMinutes(10))) {
      line.add(3);
      assertThat(line.text(60 * SECOND)).isEqualTo("3 runs, 3.0 a minute, 9 min left");
    }
  }

  @Test
  void aTaskWithinAnotherIsShownInItsLine() {
    try (ProgressLine line = ProgressLine.counting("cell", 10, null)) {
      assertThat(ProgressLine.during("shrinking", () -> line.text(0)))
          .startsWith("0 of 10 cells: shrinking, ");
      assertThat(line.text(0)).doesNotContain("shrinking");
    }
  }

  @Test
  void aLogGetsALineNowAndThenOnceItHasTakenLong() {
    ProgressPrinter printer = printer(false);
    LongStream.rangeClosed(1, 200).forEach(seconds -> printer.tick(seconds * SECOND));
    assertThat(printed.toString(UTF_8).lines().map(line -> line.replace("beforehand: at ", "")))
        .containsExactly("15", "30", "60", "120", "180");
  }

  @Test
  void aTerminalsLineIsRewrittenAndThenErased() {
    ProgressPrinter printer = printer(true);
    printer.tick(10 * SECOND);
    printer.tick(SECOND);
    printer.stop();
    assertThat(printed.toString(UTF_8)).isEqualTo("at 10\rat 1 \r    \r");
  }
}
