package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracePageTest {
  private static final Path ROOT = Path.of(System.getProperty("beforehand.root"));

  @Test
  void drawsTheSpansOfTheViolatingTrace(@TempDir Path folder) {
    Cli.run("check", ROOT.resolve("examples/logs/checkout.json"), "--out", folder);
    assertThat(folder.resolve("checkout-clock-condition.html"))
        .content()
        .contains("The spans of one trace", "bank: INSERT charges");
  }
}
