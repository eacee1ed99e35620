package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that a release saved, each named for the property that it violates. Never edit them. */
class SavedFilesTest {
  @TempDir Path out;

  static List<Path> histories() throws IOException {
    return saved(".jsonl");
  }

  static List<Path> replays() throws IOException {
    return saved(".json");
  }

  private static List<Path> saved(String extension) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/saved"))) {
      return files.filter(file -> file.toString().endsWith(extension)).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("histories")
  void aHistoryOpensWholeAndKeepsItsVerdict(Path file) throws IOException {
    assertThat(records(JsonHistoryWriter.toString(JsonReader.read(file))))
        .isEqualTo(records(Files.readString(file)));
    violation("check", file);
  }

  @ParameterizedTest
  @MethodSource("replays")
  void aReplayMakesTheEventsThatWereSavedWithIt(Path file) {
    Path again = Path.of(violation("replay", file).get("history").asText());
    assertThat(events(again)).isEqualTo(events(Path.of(file + "l")));
  }

  private JsonNode violation(String command, Path file) {
    Cli cli = Cli.run(command, file, "--json", "--out", out);
    assertThat(cli.status()).as(cli.out() + cli.err()).isEqualTo(ExitStatus.VIOLATED);
    JsonNode violation = cli.json().at("/violations/0");
    assertThat(file.toString()).contains("-" + violation.get("property").asText() + ".json");
    return violation;
  }

  private static List<Object> records(String text) throws IOException {
    return new ObjectMapper().readerFor(Object.class).readValues(text).readAll();
  }

  /** Leaves out the words for display, which a later release may change. */
  private static List<String> events(Path file) {
    var history = JsonReader.read(file);
    return Stream.iterate(0, event -> event + 1)
        .limit(history.size())
        .map(history::event)
        .map(
            e ->
                "%s %s %s %s %s".formatted(e.process(), e.type(), e.message(), e.clock(), e.time()))
        .toList();
  }
}
