package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.harness.explore.Snapshot;
import dev.beforehand.impl.locks.LamportMutex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExploreCommandTest {
  @TempDir Path out;

  record NoQueue() implements Predicate<Snapshot<LamportMutex.State>> {
    @Override
    public boolean test(Snapshot<LamportMutex.State> all) {
      return all.states().stream().allMatch(state -> state.queue().size() < 2);
    }
  }

  private Cli run(String line) {
    return Cli.run(
        Stream.concat(Stream.of(line.split(" ")), Stream.of("--budget", 0, "--out", out))
            .toArray());
  }

  @Test
  void aProofStatesItsStatesAndBounds() {
    Cli cli = run("explore --protocol lamport-tla --nodes 2 --set maxClock=4 --json");
    assertThat(cli.status()).isEqualTo(ExitStatus.HOLDS);
    assertThat(cli.json().at("/stats/states").asLong()).isEqualTo(401);
    assertThat(cli.json().get("setup").asText()).contains("2 processes", "protocol's own bounds");
  }

  @Test
  void aCounterexampleReplays() {
    Cli cli = run("explore --protocol lamport --nodes 2 --faults reorder --json");
    assertThat(cli.status()).isEqualTo(ExitStatus.VIOLATED);
    JsonNode result = cli.json();
    assertThat(result.at("/properties/clock-condition").asText()).isEqualTo("holds");
    assertThat(Cli.run("replay", result.get("replay").asText(), "--no-report").status())
        .isEqualTo(ExitStatus.VIOLATED);
  }

  @Test
  void anInvariantIsNamedByItsClass() {
    Cli cli = run("explore --protocol lamport --nodes 2 --invariant " + NoQueue.class.getName());
    assertThat(cli.status()).isEqualTo(ExitStatus.VIOLATED);
    assertThat(cli.out()).containsPattern("NoQueue +violated");
  }

  @Test
  void aFullHeapGivesUnknown() throws IOException, InterruptedException {
    Cli cli =
        Cli.fork(out, "-Xmx32m", "explore", "--protocol", "lamport", "--budget=0", "--no-report");
    assertThat(cli.status()).as(cli.err()).isEqualTo(ExitStatus.UNKNOWN);
    assertThat(cli.out()).contains("the limit of memory", "the runs of up to");
  }

  @Test
  void theMatrixMarksWhatIsProved() {
    Cli cli = run("matrix --exhaustive --protocol lamport --nodes 2 --faults none,crash");
    assertThat(cli.status()).isEqualTo(ExitStatus.HOLDS);
    assertThat(cli.out())
        .containsPattern("none( +proved){4}")
        .containsPattern("crash( +proved){3} +violated");
    assertThat(out.resolve("index.html")).content().contains("proved");
  }

  @ParameterizedTest
  @CsvSource({
    "explore --protocol lamport --nodes 16, at most 15 processes",
    "explore --protocol lamport --requests 0, at least 1",
    "explore --protocol lamport --faults reset, needs a real network",
    "explore --protocol lamport --max-faults -1, number of faults",
    "explore --protocol lamport --max-states 0, limit of states",
    "explore --protocol lamport --max-time soon, soon",
    "explore --protocol lamport --invariant Nothing, no class Nothing",
    "explore --protocol lamport-tla --set maxClock=0, maxClock",
    "matrix --max-faults 2, need --exhaustive",
    "matrix --exhaustive --crashes 2, number of crashes"
  })
  void badUsageIsNamed(String line, String message) {
    Cli cli = run(line);
    assertThat(cli.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(cli.err()).contains(message).doesNotContain("\tat ");
  }
}
