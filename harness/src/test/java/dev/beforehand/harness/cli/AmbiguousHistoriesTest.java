package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files that invite a wrong guess, each with the answers that are right for it. */
class AmbiguousHistoriesTest {
  @TempDir Path folder;

  private static Path cases() {
    return Path.of(System.getProperty("beforehand.root"), "harness/src/test/resources/cases");
  }

  static Stream<Arguments> rows() throws IOException {
    return Files.readAllLines(cases().resolve("expected.tsv")).stream()
        .skip(1)
        .map(line -> Arguments.of((Object[]) line.split("\t")));
  }

  private static Cli check(Path file, String options) {
    return Cli.run(
        Stream.concat(
                Stream.of("check", file.toString(), "--no-report"),
                Arrays.stream(options.split(" ")).filter(word -> !word.isEmpty()))
            .toArray());
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("rows")
  void getsAnAnswerThatIsRight(
      String file, String options, String statuses, String mentions, String why) {
    Cli cli = check(cases().resolve(file), options);
    String said = cli.out() + cli.err();
    assertThat(statuses.split(" or ")).as(why + "\n" + said).contains(String.valueOf(cli.status()));
    if (cli.status() != ExitStatus.HOLDS || statuses.equals("0")) {
      assertThat(said.replace(file, "")).contains(mentions);
    }
    if (cli.status() != ExitStatus.BAD_INPUT) {
      assertThat(cli.out()).contains("Read as: ");
    }
  }

  @Test
  void aSavedCopyGetsTheSameVerdictsWithNoOptions() throws IOException {
    List<CheckOptions> variants =
        List.of(
            CheckOptions.NONE,
            CheckOptions.NONE.withInitial(0L),
            CheckOptions.NONE.withModel("mutex").withProperties(List.of("linearizable")),
            CheckOptions.NONE.withProperties(List.of("exclusion")).withTimed(true),
            CheckOptions.NONE.withOrder(RealTimeOrder.Source.FILE_ORDER));
    int compared = 0;
    for (Arguments row : rows().toList()) {
      Importer importer = new Importer(null, null, null, row.get()[1].equals("--independent"));
      for (CheckOptions options : variants) {
        Result first;
        try {
          first =
              Checker.check(
                  importer
                      .read(List.of(cases().resolve((String) row.get()[0])))
                      .get(0)
                      .history()
                      .get()
                      .with(options));
        } catch (InputException e) {
          continue;
        }
        Result again =
            Checker.check(JsonReader.parse(JsonHistoryWriter.toString(first.judgedHistory())));
        assertThat(verdicts(again))
            .as(row.get()[0] + " " + options.fields())
            .isEqualTo(verdicts(first));
        compared++;
      }
    }
    assertThat(compared).isGreaterThan(150);
  }

  private static List<String> verdicts(Result result) {
    return result.findings().keySet().stream()
        .map(name -> name + " " + result.verdict(name))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "at-timestamp-per-host.jsonl",
        "concatenated.edn",
        "index-against-time.jsonl",
        "one-log-without-times.jsonl",
        "stamps-start-again.jsonl",
        "holds-within-one-instant.jsonl"
      })
  void fileOrderIsNotOfferedForAFileThatContradictsIt(String file) {
    Cli cli = check(cases().resolve(file), "");
    assertThat(cli.status()).isEqualTo(ExitStatus.UNKNOWN);
    assertThat(cli.out()).doesNotContain("--order file", "--order index");
  }

  @Test
  void noControlCharacterIsPrintedRaw() throws IOException {
    String name = "\"a\\u001b\\u007f\\u009b\\u2028\\u202e\"";
    String grant = "{\"process\":%s,\"type\":\"ok\",\"f\":\"acquire\",\"key\":%s}\n";
    Path log =
        Files.writeString(
            folder.resolve("a.jsonl"), grant.formatted(name, name) + grant.formatted(1, name));
    Cli edn = Cli.run("convert", log, "--to", "edn");
    Cli json = check(log, "--json");
    for (Cli cli : List.of(edn, json, Cli.run("convert", log, "--to", "shiviz"))) {
      assertThat(cli.out()).contains("\\u009b").matches("[ -~\n]+");
    }
    String key = Importer.read(log).key(0);
    assertThat(json.json().at("/violations/0/summary").asText()).contains(key);
    assertThat(Importer.read(Files.writeString(folder.resolve("a.edn"), edn.out())).key(0))
        .isEqualTo(key);
  }

  @Test
  void aBlankFirstLinePutsEachTextBeforeItsClock() throws IOException {
    Path log =
        Files.writeString(folder.resolve("a.log"), "\n\nstart\na {\"a\":1}\nstop\na {\"a\":2}\n");
    assertThat(Importer.read(log).events()).extracting(Event::f).containsExactly("start", "stop");
    Files.writeString(log, "\na {\"a\":1}\nstart\na {\"a\":2}\nstop\n");
    assertThat(Importer.read(log).events()).extracting(Event::f).containsExactly("start", "stop");
  }

  @Test
  void aFinalStartThatHealsNothingIsNoFault() throws IOException {
    String read = "0 :invoke :read nil\n0 :ok :read nil\n";
    Path log = folder.resolve("history.txt");
    Files.writeString(
        log, read + ":nemesis :info :start :all\n:nemesis :info :start {\"n1\" :started}\n" + read);
    assertThat(Importer.read(log).faults()).isEmpty();
    Files.writeString(
        log, read + ":nemesis :info :start nil\n:nemesis :info :start \"Cut off n1\"\n" + read);
    assertThat(Importer.read(log).faults()).hasSize(1);
  }

  @Test
  void severalKeysAreExportedAsPairsAndReadBack() throws IOException {
    Cli edn = Cli.run("convert", cases().resolve("index-per-process-bad.jsonl"), "--to", "edn");
    assertThat(edn.out()).contains(":value [\"other\" nil]").doesNotContain(":key");
    Path file = Files.writeString(folder.resolve("keys.edn"), edn.out());
    assertThat(check(file, "").status()).isEqualTo(ExitStatus.VIOLATED);
    assertThat(check(file, "--independent").status()).isEqualTo(ExitStatus.VIOLATED);
  }
}
