package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The public histories of Knossos, Porcupine and ShiViz, whose verdicts are known. */
class CorpusTest {
  private Path corpus;

  @TempDir Path folder;

  @BeforeEach
  void findCorpus() {
    String place = System.getProperty("beforehand.corpus", "");
    if (place.isEmpty()) {
      System.out.println("SKIPPED: CorpusTest needs -Dbeforehand.corpus=FOLDER");
    }
    assumeTrue(!place.isEmpty());
    corpus = Path.of(System.getProperty("beforehand.root", "")).resolve(place);
  }

  private List<String[]> rows(String table) throws IOException {
    List<String[]> rows =
        Files.readAllLines(corpus.resolve(table)).stream()
            .skip(1)
            .map(line -> line.split("\t"))
            .toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  /** Checks a file with these options, less those whose value is "-". */
  private static Cli check(Path file, String... options) {
    List<Object> arguments = new ArrayList<>(List.of("check", file, "--json", "--no-report"));
    for (int i = 0; i < options.length; i += 2) {
      if (!options[i + 1].equals("-")) {
        arguments.addAll(List.of(options[i], options[i + 1]));
      }
    }
    return Cli.run(arguments.toArray());
  }

  @Test
  void everyHistoryGetsItsVerdict() throws IOException {
    for (String[] row : rows("expected.tsv")) {
      JsonNode result =
          check(corpus.resolve(row[0]), "--model", row[1], "--initial", row[2]).json();
      assertThat(result.path("verdict").asText()).as(row[0]).isEqualTo(row[3]);
    }
  }

  @Test
  void everyHistoryOfAWorkloadGetsItsVerdict() throws IOException {
    for (String[] row : rows("workloads/expected.tsv")) {
      JsonNode result =
          check(corpus.resolve("workloads").resolve(row[0]), "--workload", row[1]).json();
      assertThat(result.path("verdict").asText()).as(row[0]).isEqualTo(row[2]);
    }
  }

  @Test
  void theOperationsNameAModelThatAgrees() throws IOException {
    List<String[]> rows = rows("expected.tsv").stream().filter(row -> row[2].equals("-")).toList();
    Stream<Object> files = rows.stream().map(row -> corpus.resolve(row[0]));
    Cli cli = Cli.run(Stream.concat(Stream.of("check", "--json", "--no-report"), files).toArray());
    assertThat(cli.lines())
        .as(cli.err())
        .extracting(result -> result.path("verdict").asText())
        .containsExactlyElementsOf(rows.stream().map(row -> row[3]).toList());
  }

  @Test
  void everyExecutionGetsItsCounts() throws IOException {
    for (String[] row : rows("shiviz/expected.tsv")) {
      Path file = corpus.resolve("shiviz").resolve(row[0]);
      Cli cli = check(file, "--pattern", row[6], "--delimiter", row[7]);
      assertThat(cli.status()).as(row[0] + cli.out() + cli.err()).isEqualTo(ExitStatus.HOLDS);
      List<List<String>> counts =
          cli.lines().stream()
              .filter(result -> result.path("execution").asText("-").equals(row[1]))
              .map(
                  result ->
                      Stream.of("processes", "events", "orderedPairs", "concurrentPairs")
                          .map(name -> result.path("stats").path(name).asText())
                          .toList())
              .toList();
      assertThat(counts).as(row[0] + " " + row[1]).containsExactly(List.of(row).subList(2, 6));
    }
  }

  /** Each row changes one clock of a consistent log. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          decrease | {"front-end":4, "kv-node-10":4} | {"front-end":4, "kv-node-10":3} | 1 | chord.log:25
          cycle | {"kv-node-10":3, "front-end":2} | {"kv-node-10":3, "front-end":3} | 2 | cycle
          intransitive | Seconds":3, "front-end":23, "kv-node-10":249 | Seconds":3, "front-end":23, "kv-node-10":248 | 1 | chord.log:5
          gap | {"0001":4} | {"0001":5} | 2 | chord.log:17: a gap
          """)
  void aMutatedLogIsCaught(String name, String clock, String mutant, int status, String message)
      throws IOException {
    String log = Files.readString(corpus.resolve("shiviz/chord.log"));
    assertThat(log).containsOnlyOnce(clock);
    Cli cli = check(Files.writeString(folder.resolve("chord.log"), log.replace(clock, mutant)));
    assertThat(cli.status()).isEqualTo(status);
    assertThat(cli.out() + cli.err()).contains(message);
  }
}
