package dev.beforehand.harness.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  private static final String HOLDS =
      "{\"process\":1,\"type\":\"local\",\"clock\":1}\n{\"process\":1,\"type\":\"local\",\"clock\":2}\n";

  @TempDir Path dir;

  private Cli run(String words, Object... more) {
    return Cli.run(
        Stream.of(words.split(" "), more, new Object[] {"--out", dir.resolve("out")})
            .flatMap(Arrays::stream)
            .toArray());
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text);
  }

  @Test
  void theMatrixPrintsARowForEachFaultAndPassesOnForetoldFailures() {
    Cli cli = run("matrix --protocol lamport --runs 40 --no-shrink --json");
    assertThat(cli.status()).isEqualTo(0);
    assertThat(cli.lines())
        .extracting(line -> line.get("fault").asText())
        .containsExactly(
            "none",
            "delay",
            "pause",
            "partition",
            "skew",
            "reorder",
            "loss",
            "duplicate",
            "crash",
            "restart");
    assertThat(run("matrix --protocol lamport --runs 40 --faults crash").out())
        .containsIgnoringCase("violated")
        .contains("Index: " + dir.resolve("out/index.html"));
  }

  @Test
  void theMatrixFailsOnABrokenPromise() {
    assertThat(run("matrix --runs 40 --faults none --protocol", Greedy.class.getName()).status())
        .isEqualTo(1);
  }

  /** Grants at once. */
  static final class Greedy implements Protocol<String, String> {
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

  @ParameterizedTest
  @CsvSource({"reorder, exclusion", "loss, order", "crash, progress", "restart, clock-condition"})
  void replayAndCheckGiveTheViolationThatWasSaved(String fault, String property) {
    Path history = dir.resolve("saved.jsonl");
    Cli search =
        run(
            "run --protocol lamport --json --faults",
            fault,
            "--properties",
            property,
            "--history",
            history);
    Cli replay = run("replay --json", search.json().get("replay").asText());
    Cli check = run("check --json", history);
    for (Cli cli : List.of(search, replay, check)) {
      assertThat(cli.status()).isEqualTo(1);
      assertThat(cli.json().at("/violations/0/property").asText()).isEqualTo(property);
      assertThat(cli.json().at("/violations/0/summary"))
          .isEqualTo(search.json().at("/violations/0/summary"));
      assertThat(cli.json().at("/stats/events")).isEqualTo(search.json().at("/stats/events"));
      assertThat(Path.of(cli.json().get("report").asText())).isNotEmptyFile();
    }
    assertThat(Path.of(replay.json().at("/violations/0/history").asText()))
        .hasSameBinaryContentAs(history);
  }

  @Test
  void theSameSeedGivesTheSameBytesInAnotherJvm() throws Exception {
    String words =
        "run --protocol lamport --faults delay,pause,skew,loss,duplicate,reorder,restart --seed 9 --runs 1 --no-shrink --no-report --history";
    Path here = dir.resolve("here.jsonl");
    Path there = dir.resolve("there.jsonl");
    run(words, here);
    Cli.fork(
        dir,
        "-Duser.language=tr",
        Stream.concat(Stream.of(words.split(" ")), Stream.of(there)).toArray());
    assertThat(there).isNotEmptyFile().hasSameBinaryContentAs(here);
    assertThat(dir.resolve("out")).doesNotExist();
  }

  @Test
  void everyReadableFileIsJudgedAndTheWorstStatusWins() throws IOException {
    Path holds = file("holds.jsonl", HOLDS);
    Path empty = file("empty.jsonl", "");
    Path violated = file("violated.jsonl", HOLDS.replace("2}", "1}"));
    Path broken = file("broken.jsonl", HOLDS + "{oops\n");
    assertThat(run("check", holds).status()).isEqualTo(0);
    assertThat(run("check", holds, empty).status()).isEqualTo(3);
    assertThat(run("check", empty, violated, holds).status()).isEqualTo(1);

    Cli cli = run("check --json", broken, violated, dir.resolve("missing.jsonl"), holds);
    assertThat(cli.status()).isEqualTo(2);
    assertThat(cli.lines())
        .extracting(line -> line.get("verdict").asText())
        .containsExactly("violated", "holds");
    assertThat(cli.err())
        .contains(broken + ":3: broken JSON", "missing.jsonl: no such file")
        .doesNotContain("\tat ");
  }

  @Test
  void mergeTakesLogsAsOneHistory() throws IOException {
    Path receiver =
        file(
            "b.jsonl",
            "{\"process\":\"B\",\"type\":\"receive\",\"message\":1,\"clock\":2}\n{\"process\":\"C\",\"type\":\"local\"}");
    Path sender =
        file("a.jsonl", "{\"process\":\"A\",\"type\":\"send\",\"message\":1,\"clock\":1}\n");
    assertThat(run("check", receiver, sender).status()).isEqualTo(2);
    JsonNode merged = run("check --merge --json", receiver, sender).json();
    assertThat(merged.get("verdict").asText()).isEqualTo("holds");
    assertThat(merged.at("/stats/orderedPairs").asInt()).isEqualTo(1);
    assertThat(merged.at("/stats/concurrentPairs").asInt()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          run --protocol lamport --fault crash       | --fault
          run                                        | --protocol
          walk                                       | walk
          run --protocol paxos                       | unknown protocol 'paxos'; choose from lamport
          run --protocol java.lang.String            | does not implement
          run --protocol lamport --faults lose       | unknown fault 'lose'
          run --protocol lamport --faults reset      | needs a real network
          run --protocol lamport --clock sundial     | unknown clock
          run --protocol lamport --properties safety | unknown property
          run --protocol lamport --nodes 1           | from 2 to 256
          run --protocol lamport --runs 0            | at least 1
          run --protocol lamport --shard 3/2         | from 1 to n
          run --protocol lamport --set startFree=2   | true or false
          replay nothing.json                        | no such file
          """)
  void badUsageExitsWithTwoAndTheCause(String words, String cause) {
    Cli cli = run(words);
    assertThat(cli.status()).isEqualTo(2);
    assertThat(cli.err()).contains(cause).doesNotContain("\tat ");
    assertThat(cli.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[]",
        "{",
        "{\"beforehand\":1}\n{\"end\":true}",
        "{\"beforehand-replay\":9}",
        "{\"beforehand-replay\":1}"
      })
  void aFileThatIsNoReplayIsBadInput(String text) throws IOException {
    Cli cli = run("replay", file("bad.json", text));
    assertThat(cli.status()).as(cli.err()).isEqualTo(2);
    assertThat(cli.err()).contains("bad.json");
  }

  @Test
  void aHistoryNeverReplacesAFileOfTheUsers() throws IOException {
    Path theirs = file("theirs.jsonl", "{\"beforehand\":1}\n");
    assertThat(run("run --protocol lamport --runs 1 --history", theirs).status()).isEqualTo(2);
    assertThat(theirs).hasContent("{\"beforehand\":1}");
    for (int time = 0; time < 2; time++) {
      assertThat(
              run("run --protocol lamport --runs 1 --history", dir.resolve("ours.jsonl")).status())
          .isEqualTo(0);
    }
  }

  @Test
  void runningOutOfMemoryIsUnknownWithAdvice() throws Exception {
    Cli cli =
        Cli.fork(
            dir,
            "-Xmx24m",
            "run",
            "--protocol",
            "lamport",
            "--requests",
            "1000", // One such run would fit, and so is not refused.
            "--threads",
            "4",
            "--json",
            "--no-report");
    assertThat(cli.status()).as(cli.err()).isEqualTo(3);
    assertThat(cli.json().get("verdict").asText()).isEqualTo("unknown");
    assertThat(cli.out()).contains("-Xmx");
    assertThat(cli.err()).doesNotContain("\tat ");
  }

  @Test
  void shardsMergeIntoOneIndex() {
    for (int shard = 1; shard <= 2; shard++) {
      Cli.run(
          "run",
          "--protocol",
          "lamport",
          "--faults",
          "crash",
          "--runs",
          101,
          "--shard",
          shard + "/2",
          "--out",
          dir.resolve("s" + shard));
    }
    assertThat(run("merge --json", dir.resolve("s2")).json().get("fault").asText())
        .isEqualTo("crash (1 of 2 shards)");
    Cli merged = run("merge --json", dir.resolve("s1"), dir.resolve("s2"), dir.resolve("s1"));
    assertThat(merged.status()).isEqualTo(1);
    assertThat(merged.json().at("/stats/runs").asInt()).isEqualTo(101);
    assertThat(dir.resolve("out/index.html"))
        .content(UTF_8)
        .contains("lamport-crash-shard1of2-progress.html");
    assertThat(run("replay", dir.resolve("out/lamport-crash-shard2of2-progress.json")).status())
        .isEqualTo(1);
  }

  /** Searches Lamport's mutex, with the reports in a folder of this name. */
  private Path searched(String name, String options) {
    Path folder = dir.resolve(name);
    Stream<String> words = Stream.of(("run --protocol lamport " + options + " --out").split(" "));
    Cli.run(Stream.concat(words, Stream.of(folder)).toArray());
    return folder;
  }

  @Test
  void shardsOfSearchesForDifferentPropertiesDoNotCompleteEachOther() {
    Path order = searched("a", "--runs 4 --shard 1/2 --properties order");
    Path exclusion = searched("b", "--runs 4 --shard 2/2 --properties exclusion");
    assertThat(run("merge --json", order, exclusion).lines())
        .extracting(line -> line.get("fault").asText())
        .containsExactly("none (1 of 2 shards)", "none (1 of 2 shards)");
  }

  @Test
  void aMergedPageThatWasRenamedLinksToItsOwnFiles() {
    String search = "--faults crash --properties progress --no-shrink --nodes ";
    run("merge", searched("a", search + 2), searched("b", search + 3));
    assertThat(dir.resolve("out/lamport-crash-progress-2.html"))
        .content(UTF_8)
        .contains("download=\"lamport-crash-progress-2.jsonl\"")
        .doesNotContain("=\"lamport-crash-progress.");
  }

  /** A property with a bug of its own. */
  static final class Broken implements Property {
    @Override
    public String name() {
      return "broken";
    }

    @Override
    public Finding check(Analysis analysis) {
      throw new IllegalStateException("oops");
    }
  }

  @Test
  void aPropertyThatThrowsIsTheUsersToFix() throws IOException {
    Cli cli = run("check --properties " + Broken.class.getName(), file("a.jsonl", HOLDS));
    assertThat(cli.status()).isEqualTo(2);
    assertThat(cli.err()).contains("oops (at CommandLineTest.java:").hasLineCount(1);
  }

  @Test
  void listsEveryKindOfName() {
    assertThat(Cli.run("list").out())
        .containsPattern(
            "(?s)protocols:\\s+lamport .*clocks:.*faults:.*  restart .*properties:.*  fencing ");
  }
}
