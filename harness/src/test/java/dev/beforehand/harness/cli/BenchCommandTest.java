package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchCommandTest {
  @TempDir Path out;

  private Cli bench(String arguments) {
    Stream<String> words = Stream.of(("bench " + arguments + " --out").split(" "));
    return Cli.run(Stream.concat(words, Stream.of(out)).toArray());
  }

  @ParameterizedTest
  @CsvSource({"lamport, 9", "ricart-agrawala, 6", "central, 3"})
  void aLoneAcquireTakesOneRoundTrip(String protocol, int messages) {
    Cli cli = bench("--protocol " + protocol + " --nodes 4 --latency 30ms --json");

    JsonNode point = cli.json();
    assertThat(cli.status()).isZero();
    assertThat(point.get("latencyMillis").asDouble()).isEqualTo(30);
    assertThat(point.at("/acquireMillis/p50").asDouble()).isEqualTo(60);
    assertThat(point.at("/acquireMillis/max").asDouble()).isEqualTo(60);
    assertThat(point.get("messagesPerGrant").asDouble()).isEqualTo(messages);
    assertThat(point.get("grantsPerSecond").asDouble()).isCloseTo(1000.0 / 61, within(0.01));
    assertThat(point.at("/properties/exclusion").asText()).isEqualTo("holds");
  }

  @ParameterizedTest
  @CsvSource({"lamport, 12, 9", "ricart-agrawala, 12, 6", "central, 22, 3"})
  void underSaturationTheLockChangesHandsWithEachMessage(
      String protocol, int millis, int messages) {
    JsonNode point =
        bench(
                "--protocol "
                    + protocol
                    + " --nodes 4 --contenders 3 --latency 10ms --hold 2ms --json")
            .json();

    assertThat(point.get("grantsPerSecond").asDouble()).isCloseTo(1000.0 / millis, within(0.01));
    assertThat(point.at("/acquireMillis/p50").asDouble()).isEqualTo(3 * millis - 2);
    assertThat(point.get("messagesPerGrant").asDouble()).isEqualTo(messages);
  }

  @Test
  void oneSlowProcessSlowsLamportsMutexButNotAMajority() {
    List<JsonNode> points =
        bench("--protocol lamport,lease --latency 5ms --slow 15ms --json").lines();

    assertThat(points.get(0).at("/withSlowProcess/acquireMillis/p50").asDouble()).isEqualTo(40);
    assertThat(points.get(1).at("/withSlowProcess/acquireMillis/p50").asDouble())
        .isEqualTo(points.get(1).at("/acquireMillis/p50").asDouble())
        .isPositive();
  }

  @Test
  void aLongLatencyIsMeasuredExactlyToo() {
    JsonNode point = bench("--protocol central --latency 200ms --requests 5 --json").json();

    assertThat(point.at("/acquireMillis/p50").asDouble()).isEqualTo(400);
  }

  @Test
  void aServerThatServedOnlyItselfGivesNoFigures() {
    Cli cli = bench("--protocol timestamp-oracle --contenders 3 --latency 10ms --json");

    assertThat(cli.status()).isEqualTo(3);
    assertThat(cli.json().has("acquireMillis")).isFalse();
  }

  @Test
  void anEmptySweepDoesNotPass() {
    assertThat(bench("--protocol lamport --latency ,").status()).isEqualTo(2);
  }

  @Test
  void jitterSpreadsThePercentiles() {
    JsonNode acquire =
        bench("--protocol central --latency 10ms --jitter 4ms --json").json().get("acquireMillis");

    assertThat(acquire.get("p50").asDouble()).isBetween(18.0, 23.0);
    assertThat(acquire.get("p99").asDouble()).isBetween(24.0, 28.0);
  }

  @Test
  void aSweepGivesAPageAndALineOfCsvForEachPoint() throws IOException {
    Cli cli = bench("--protocol lamport --protocol central --nodes 2,3 --latency 0,10ms --hold 0");

    assertThat(cli.status()).as(cli.err()).isZero();
    assertThat(cli.out()).contains("3 processes, 1 contender", "no limit", "bench-sim.html");
    List<String> csv = Files.readAllLines(out.resolve("bench-sim.csv"));
    assertThat(csv).hasSize(9).allMatch(line -> line.split(",").length == 17);
    assertThat(csv).contains("lamport,sim,3,1,10.0,0.0,0.0,201,20,20,20,50,6,20.0,60,16.667,holds");
    assertThat(out.resolve("bench-sim.html")).content().contains("theory").doesNotContain("NaN");
    assertThat(out.resolve("index.html")).content().contains("bench-sim.html");
  }

  @Test
  void theIndexHasARowForEachProtocolWithWhatItWasJudgedFor() throws IOException {
    String few = " --latency 1ms,5ms --requests 3 --warmup 1";
    bench("--protocol lamport,central,lease" + few);
    List<String> rows =
        Files.readString(out.resolve("index.html"))
            .replace("\n", "")
            .transform(page -> List.of(page.split("<tr><th scope=\"row\">")));

    assertThat(rows).hasSize(4);
    assertThat(rows.get(1)).contains(">lamport<", "in 4 runs").doesNotContain("12 runs");
    assertThat(rows.get(2)).contains(">central<", "in 4 runs", "not judged");

    bench("--protocol lamport" + few);
    assertThat(out.resolve("index.html")).content().doesNotContain("central");
  }

  @Test
  void saysInWordsWhatIsFastest() {
    Cli cli =
        bench(
            "--protocol lamport,central --nodes 4 --contenders 3 --latency 0,10ms --requests 9 --warmup 3");
    String fastest = "Most grants a second: a tie at 0 ms; lamport at 10 ms.";

    assertThat(cli.out()).contains(fastest);
    assertThat(out.resolve("bench-sim.html")).content().contains(fastest);
  }

  @Test
  void aLockThatIsFastByBeingWrongIsCaught() throws IOException {
    Cli cli = bench("--protocol " + Greedy.class.getName() + " --contenders 2 --latency 5ms");

    assertThat(cli.status()).isEqualTo(1);
    assertThat(cli.out()).contains("violated", "still held it");
    try (Stream<Path> files = Files.list(out)) {
      Path history = files.filter(file -> file.toString().endsWith(".jsonl")).findAny().get();
      assertThat(Cli.run("check", history, "--no-report").status()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"--latency 30, not a duration", "--contenders 4, contenders", "--warmup 0, warm-up"})
  void refusesWhatItCannotMeasure(String option, String cause) {
    Cli cli = bench("--protocol lamport " + option);

    assertThat(cli.status()).isEqualTo(2);
    assertThat(cli.err()).contains(cause);
  }

  /** Takes the lock without asking anyone. */
  public static class Greedy implements Protocol<String, String> {
    @Override
    public String initial(Context<String> context) {
      return "";
    }

    @Override
    public String onRequest(String state, Context<String> context) {
      context.grant();
      return state;
    }

    @Override
    public String onMessage(String state, Received<String> received, Context<String> context) {
      return state;
    }
  }
}
