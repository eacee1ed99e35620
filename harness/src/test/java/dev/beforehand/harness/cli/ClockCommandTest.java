package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.clocks.HybridClocks;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClockCommandTest {
  @Test
  void aClockIsTestedByItselfAndItsFailureReplays(@TempDir Path out) {
    Cli found =
        Cli.run(
            "run",
            "--clock",
            HybridClocks.GivesUp.class.getName(),
            "--properties",
            "clock-condition",
            "--out",
            out);
    assertThat(found.status()).isEqualTo(1);
    assertThat(found.out()).contains("faults: skew,restart", "In short");
    Path file = out.resolve("HybridClocks-GivesUp-clock-skew-restart-clock-condition.json");
    assertThat(Cli.run("replay", file, "--no-report").status()).isEqualTo(1);
  }

  @Test
  void itsMatrixIsOneTable() {
    Cli cli = Cli.run("matrix", "--clock", "wall", "--runs", 8, "--no-report");
    assertThat(cli.status()).isEqualTo(0);
    assertThat(cli.out()).containsOnlyOnce("clock-condition").contains("none", "skew", "restart");
  }

  @Test
  void anOptionOfProtocolsIsRefused() {
    assertThat(Cli.run("run", "--clock", "hybrid", "--requests", 3).err())
        .contains("--requests needs --protocol");
  }
}
