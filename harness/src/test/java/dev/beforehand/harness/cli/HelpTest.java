package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HelpTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "matrix", "run", "replay", "check", "bench", "convert", "explore", "merge", "list"
      })
  void eachOptionIsInAGroupAndNoDefaultIsEmpty(String command) {
    String help = Cli.run(command, "--help").out();

    assertThat(help).doesNotContain("[]", "{}", "null", "DEFAULT");
    assertThat(help.substring(help.indexOf("General:")).lines())
        .filteredOn(line -> line.contains("--"))
        .hasSize(2);
  }

  @Test
  void anOptionStandsWithThoseOfItsUse() {
    assertThat(Cli.run("run", "--help").out())
        .containsSubsequence(
            "What to test:",
            "--protocol",
            "Faults:",
            "--crashes",
            "(default 1)",
            "A program",
            "--workload",
            "--latency",
            "What to judge:")
        .doesNotContain("Load:");
    assertThat(Cli.run("check", "--help").out())
        .containsSubsequence("What to judge:", "--workload", "How to read the files:")
        .doesNotContain("A program");
  }
}
