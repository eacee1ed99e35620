package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecCommandTest {
  // Answers init, and then gives the same stamp to every call.
  private static final String STOPPED_CLOCK =
      """
      type=init_ok client=c0 id=1
      while read -r _; do
        echo '{"src":"n0","dest":"'$client'","body":{"type":"'$type'","ts":1,"in_reply_to":'$id'}}'
        [ $client = c0 ] || id=$((id + 1))
        type=ts_ok client=c1
      done
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "run | with --protocol, --clock or --exec",
        "run --exec x | --exec needs --workload",
        "run --protocol lamport --duration 1s | --duration needs --exec",
        "run --exec x --workload lock --protocol lamport | --protocol does not go with --exec",
        "run --exec x --workload queue | unknown workload",
        "run --exec x --workload kafka | does not run or judge the workload kafka",
        "run --exec x --workload echo --rate 0 | the rate must be",
        "run --exec x --workload echo --latency 2s | a tenth of the patience",
        "run --exec x --workload echo --topology line | the workload echo has no topology",
        "run --exec x --workload broadcast --topology ring | unknown topology",
        "matrix --exec x --workload lock --faults none,skew | the fault skew cannot be applied",
        "run --exec ./no-such-program --workload lock | no-such-program"
      })
  void badUsageIsNamed(String command, String message) {
    Cli result = Cli.run(Stream.of((command + " --no-report").split(" ", -1)).toArray());
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains(message);
  }

  @Test
  void theMatrixHasARowForEachFault(@TempDir Path folder) throws IOException {
    Path node = Files.writeString(folder.resolve("a node.sh"), STOPPED_CLOCK);
    Cli result =
        Cli.run(
            "matrix",
            "--exec=sh '" + node + "'",
            "--workload=global-clock",
            "--faults=none,pause",
            "--nodes=1",
            "--runs=1",
            "--duration=100ms",
            "--json",
            "--no-report");
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.lines())
        .extracting(
            row -> row.get("fault").asText() + " " + row.at("/properties/stamp-order").asText())
        .containsExactly("none violated", "pause violated");
  }
}
