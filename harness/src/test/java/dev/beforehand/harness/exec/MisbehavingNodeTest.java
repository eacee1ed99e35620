package dev.beforehand.harness.exec;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.harness.Report;
import dev.beforehand.harness.cli.Main;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.workloads.Workloads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nodes that break the protocol, and the end of their processes. */
@Timeout(120)
class MisbehavingNodeTest {
  private static final String INIT =
      "read -r _; echo '{\"src\":\"n0\",\"dest\":\"c0\",\"body\":{\"type\":\"init_ok\",\"in_reply_to\":1}}'; read -r _; ";

  @TempDir Path folder;

  private ExecExperiment shell(String script) {
    return ExecExperiment.of(List.of("sh", "-c", script), Workloads.lock())
        .nodes(1)
        .reportTo(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "echo Listening; cat >/dev/null | n0 printed a line that is not one JSON object | Listening",
        "echo oops >&2; exit 3 | n0 exited with status 3 | oops",
        "exec cat /dev/zero | n0 printed a line of more than 16 MiB | MiB:"
      })
  void aNodeThatNeverStartsIsBadInput(String script, String deed, String quote) {
    assertThatThrownBy(() -> shell(script).run())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(deed, quote);
  }

  @Test
  void aSilentNodeAndItsChildrenAreKilled() throws InterruptedException {
    String child = "sh -c 'sleep 100; :' '" + folder + "'";
    assertThatThrownBy(() -> shell("(" + child + " &); " + child).patience(ofMillis(200)).run())
        .hasMessageStartingWith("n0 did not answer init within 400 ms");
    await(() -> PythonNodes.running(folder.toString()).findAny().isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "exit 0 | n0 exited with status 0",
        "echo '{\"src\":\"n0\",\"dest\":\"n7\",\"body\":{}}'; read -r _ | no node, client or service",
        "echo '{\"src\":\"n0\",\"dest\":\"c1\",\"body\":{\"type\":\"ok\",\"in_reply_to\":1}}'; read -r _ | neither acquire_ok nor error"
      })
  void aNodeThatFailsLaterViolatesHandlers(String script, String deed) {
    Report report = shell(INIT + script).run();
    assertThat(report.findings().get("handlers").summary()).contains(deed);
    assertThat(report.page()).isNotEmptyFile();
  }

  @Test
  @Tag("proof")
  void floodsAreBounded() throws IOException {
    Report report =
        shell(
                "head -c 5000000 /dev/zero >&2; "
                    + INIT
                    + "yes '{\"src\":\"n0\",\"dest\":\"c0\",\"body\":{}}'")
            .run();
    assertThat(report.findings().get("handlers").summary()).startsWith("n0 floods its output");
    String[] logs = folder.toFile().list((in, name) -> name.endsWith(".log"));
    assertThat(Files.size(folder.resolve(logs[0]))).isBetween(1L << 20, (1L << 20) + 100);
  }

  @Tag("proof")
  @ParameterizedTest
  @ValueSource(strings = {"TERM", "KILL"})
  void nodesEndWithTheJvm(String signal) throws IOException, InterruptedException {
    Path node = folder.resolve("node.sh");
    Files.writeString(node, "sh -c 'sleep 100; :' \"$0.child\" & kill -s STOP $$");
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "--exec=sh '" + node + "'",
                "--workload=lock",
                "--no-report")
            .start();
    try {
      await(() -> PythonNodes.running(node + ".child").count() >= 3);
      new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + jvm.pid()).start().waitFor();
      await(() -> PythonNodes.running(node.toString()).findAny().isEmpty());
    } finally {
      jvm.destroyForcibly().waitFor();
    }
    assertThat(PythonNodes.running(node.toString())).isEmpty();
  }

  @Test
  void aCommandIsSplitIntoWordsAndNothingIsExpanded() {
    assertThat(CommandWords.split(" a 'b c'd \"e \\\" f\" g\\ h '' $HOME;* "))
        .containsExactly("a", "b cd", "e \" f", "g h", "", "$HOME;*");
    assertThatThrownBy(() -> CommandWords.split("a 'b")).isInstanceOf(InputException.class);
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(50);
    }
  }
}
