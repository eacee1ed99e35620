package dev.beforehand.histories.logs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryOrigin;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.LockMode;
import dev.beforehand.histories.RealTimeOrder;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappedLogTest {
  private static final FieldMapping EVENTS =
      FieldMapping.NONE.event("Gesperrt", "ok:acquire").event("Frei", "invoke:release");
  private static final FieldMapping MAPPING =
      EVENTS
          .field("process", "rechner", "faden.name")
          .field("time", "zeit")
          .field("key", "mdc.auftrag")
          .field("event", "text")
          .timeUnit(TimeUnit.SECONDS);
  private static final String LOG =
      """
      {"zeit":1.5,"rechner":"a","faden":{"name":"1"},"text":"Start","type":"log","time":"?"}
      {"zeit":2.25,"rechner":"a","faden":{"name":"1"},"text":"Gesperrt","mdc":{"auftrag":"x"}}
      {"zeit":"3","Rechner":"a","faden.name":"1","text":" FREI ","mdc.auftrag":"x"}
      """;
  private static final String PATTERN =
      "(?<time>\\S+) (?<process>\\S+) INFO (?<event>\\S+) (?<key>.*)";

  @TempDir Path folder;

  private History read(String log, FieldMapping mapping) throws IOException {
    return Importer.read(Files.writeString(folder.resolve("app.log"), log), mapping);
  }

  private History readText(String log) throws IOException {
    Path file = Files.writeString(folder.resolve("app.log"), log);
    return new Importer(null, PATTERN, null, false, EVENTS)
        .read(List.of(file))
        .get(0)
        .history()
        .get();
  }

  private static List<String> lines(History history) {
    return history.events().stream()
        .map(at -> "%s %s %s %s %s".formatted(at.process(), at.type(), at.f(), at.key(), at.time()))
        .toList();
  }

  private static void assertIsTheLog(History history, long passedOver) {
    assertThat(lines(history))
        .containsExactly(
            "a/1 invoke acquire x 2250000000",
            "a/1 ok acquire x 2250000000",
            "a/1 invoke release x 3000000000");
    assertThat(HistoryOrigin.of(history).linesPassedOver()).isEqualTo(passedOver);
    assertThat(HistoryOrigin.of(history).mapping()).isEqualTo(MAPPING);
    assertThat(history.ending()).isEqualTo(Ending.SETTLED);
  }

  @Test
  void pathsAreFlatOrNestedAndOtherLinesAreCounted() throws IOException {
    assertIsTheLog(read(LOG, MAPPING), 1);
    assertIsTheLog(read("\uFEFF" + LOG.replace("\n", "\r\n\r\n"), MAPPING), 1);
    assertIsTheLog(read(" :: banner {x} ::\n" + LOG + "\tat Main.main\n", MAPPING), 3);
  }

  @Test
  void theMoreExactTextWinsAndAKeyTakesInNoOtherWords() throws IOException {
    FieldMapping mapping =
        FieldMapping.NONE
            .event("Lock {key} taken", "ok:acquire")
            .event("Lock {key} not taken", "fail:acquire")
            .event("Free {key}", "invoke:release");
    String log = "{\"process\":\"a\",\"event\":\"Lock x %s taken\"}\n";
    String release = "{\"process\":\"a\",\"event\":\"Free x\"}\n";

    assertThat(lines(read(log.formatted("not"), mapping))).contains("a fail acquire x null");
    assertThatThrownBy(() -> read(log.formatted("(try 2)") + release, mapping))
        .hasMessageContaining("app.log:2: this releases \"x\", but the grant was of \"x (try 2)\"");
  }

  @Test
  void noLineOfTextIsLostToItsColourOrLetterCase() throws IOException {
    String first = "10:00:00 a INFO Frei x\n";

    assertThat(readText(first + "\033[32m10:00:01\033[0m b INFO Gesperrt x\n").size()).isEqualTo(3);
    assertThatThrownBy(() -> readText(first + "10:00:01 b WARN gesperrt x\n"))
        .hasMessageContaining("app.log:2: this line has the text of an event");
  }

  @Test
  void timesThatCannotBeComparedAreRefused() {
    String line = "{\"process\":\"%s\",\"event\":\"Gesperrt\",\"lease\":\"5s\",\"time\":\"%s\"}\n";

    assertThatThrownBy(
            () -> read(line.formatted("a", "23:59:58") + line.formatted("b", "00:00:01"), EVENTS))
        .hasMessageContaining("another day");
    assertThatThrownBy(
            () ->
                read(
                    line.formatted("a", "Dec 31 23:59:58") + line.formatted("b", "Jan  1 00:00:01"),
                    EVENTS))
        .hasMessageContaining("another year");
    assertThatThrownBy(() -> read(line.formatted("a", "1772416800000"), EVENTS))
        .hasMessageContaining("--time-unit");
  }

  @Test
  void aRecordBehindAPrefixIsNotLost() {
    assertThatThrownBy(() -> read(LOG + "web-1 | {\"text\":\"Gesperrt\"}\n", MAPPING))
        .hasMessageContaining("app.log:4: ");
  }

  @Test
  void aHeaderGivesTheMappingAndASavedCopyKeepsIt() throws IOException {
    String header =
        """
        {"beforehand":1,"mapping":{"fields":{"process":["rechner","faden.name"],"time":"zeit","key":"mdc.auftrag","event":"text"},"events":{"Gesperrt":"ok:acquire","Frei":"invoke:release"},"time-unit":"s"}}
        """;
    assertIsTheLog(JsonReader.parse(header + LOG), 1);
    assertIsTheLog(JsonReader.parse(JsonHistoryWriter.toString(read(LOG, MAPPING))), 1);
  }

  @Test
  void placeholdersGiveFieldsAndAMeaningAMode() throws IOException {
    History history =
        read(
            """
            {"process":"a","event":"Read {a.b} after 3 ms, token 7"}
            {"process":"a","event":"Read {a.b} failed"}
            {"process":"a","type":"invoke","f":"release","key":"{a.b}"}
            """,
            FieldMapping.NONE.event("Read {key} after {} ms, token {token}", "ok:acquire:shared"));
    assertThat(lines(history))
        .containsExactly(
            "a invoke acquire {a.b} null",
            "a ok acquire {a.b} null",
            "a invoke release {a.b} null");
    assertThat(history.token(1)).isEqualTo(7);
    assertThat(LockMode.of(history, 1)).isEqualTo(LockMode.SHARED);
  }

  @Test
  void theUnitIsAlsoThatOfLeasesAndFaults() throws IOException {
    History history =
        read(
            """
            {"process":"a","type":"ok","f":"acquire","ts":"2026-01-01T00:00:00Z","lease":30000}
            {"fault":"pause","targets":["a"],"ts":5,"until":6.5}
            {"process":"b","type":"ok","f":"acquire","lease":"2s"}
            """,
            FieldMapping.NONE.field("time", "ts").timeUnit("ms"));
    assertThat(List.of(history.lease(1), history.lease(3)))
        .containsExactly(30_000_000_000L, 2_000_000_000L);
    assertThat(history.faults().get(0).fault().time()).isEqualTo(5_000_000);
    assertThat(history.faults().get(0).fault().until()).isEqualTo(6_500_000);
  }

  @Test
  void aMappingThatFindsNothingIsRefused() {
    assertThatThrownBy(() -> read(LOG, MAPPING.field("key", "mdc.auftarg")))
        .hasMessageContaining("no event has the field \"mdc.auftarg\"");
    assertThatThrownBy(() -> read(LOG.replace("FREI", "Entsperrt"), MAPPING))
        .hasMessageContainingAll("no line is a release", "Entsperrt");
    assertThatThrownBy(() -> read(LOG, FieldMapping.NONE.field("event", "text")))
        .hasMessageContainingAll("no line is an event", "\"Gesperrt\"");
    assertThatThrownBy(() -> read(LOG, MAPPING.event("Start", "okay:acquire")))
        .hasMessageContaining("'okay:acquire' is no event");
    assertThatThrownBy(() -> MAPPING.field("lock", "x")).hasMessageContaining("unknown field");
  }

  @Test
  void aRefusalShowsTheMapping() {
    String log =
        """
        {"wann":"2026-01-01 10:00:00","host":"a","process":{"thread":{"name":"t"}},"message":"Locked"}
        """;
    assertThatThrownBy(() -> read(log, FieldMapping.NONE))
        .hasMessageContainingAll(
            "app.log:1: ",
            "--field process=host,process.thread.name --field time=wann",
            "--field event=message --event TEXT=ok:acquire",
            "\"Locked\"");
  }

  @Test
  void thePatternsGroupsAreFields() throws IOException {
    History history =
        readText("\uFEFF5 a INFO Gesperrt x y \r\n\r\njava.lang.Error: Frei\r\n6 a INFO Frei x y");
    assertThat(lines(history))
        .containsExactly("a invoke acquire x y 5", "a ok acquire x y 5", "a invoke release x y 6");
    assertThat(HistoryOrigin.of(history).linesPassedOver()).isEqualTo(1);
    assertThatThrownBy(() -> readText("5 a INFO Gesperrt x\n6 b WARN Gesperrt x\n"))
        .hasMessageContaining("app.log:2: this line has the text of an event");
  }

  @Test
  void anImpliedCallLeavesTheIndexesAnOrder() {
    History history =
        JsonReader.parse(
            """
            {"process":"a","type":"ok","f":"acquire","index":2}
            {"process":"b","type":"ok","f":"acquire","index":1}
            """);
    assertThat(history.size()).isEqualTo(4);
    assertThat(RealTimeOrder.of(history).map(RealTimeOrder::source))
        .contains(RealTimeOrder.Source.INDEX);
  }

  private static long lastTime(String... times) {
    StringBuilder log = new StringBuilder();
    for (String time : times) {
      log.append("{\"process\":1,\"type\":\"local\",\"time\":\"" + time + "\"}\n");
    }
    return JsonReader.parse(log.toString()).time(times.length - 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-03-02T09:05:07.25Z                       | 2026-03-02T09:05:07.25Z
          2026-03-02t10:05:07+01                        | 2026-03-02T09:05:07Z
          2026-03-02T10:35:07.123456789+0130            | 2026-03-02T09:05:07.123456789Z
          2026-03-02 09:05:07,250                       | 2026-03-02T09:05:07.25Z
          2026-03-02 04:05:07.25 -05:00                 | 2026-03-02T09:05:07.25Z
          2026-03-02T10:05:07+01:00[Europe/Paris]       | 2026-03-02T09:05:07Z
          2026-03-02 10:05:07.25 +0100 CET m=+0.0001    | 2026-03-02T09:05:07.25Z
          2026-03-02 09:05:07 UTC                       | 2026-03-02T09:05:07Z
          2026/03/02 09:05:07                           | 2026-03-02T09:05:07Z
          20260302T090507Z                              | 2026-03-02T09:05:07Z
          02.03.2026 09:05:07                           | 2026-03-02T09:05:07Z
          02/Mar/2026:10:05:07 +0100                    | 2026-03-02T09:05:07Z
          02-Mar-2026 09:05:07.250                      | 2026-03-02T09:05:07.25Z
          Mon, 2 Mar 2026 09:05:07 GMT                  | 2026-03-02T09:05:07Z
          Mon Mar  2 09:05:07 2026                      | 2026-03-02T09:05:07Z
          Mar  2 09:05:07                               | 2000-03-02T09:05:07Z
          09:05:07.250                                  | 2000-01-01T09:05:07.25Z
          """)
  void readsTheUsualSpellingsOfATime(String text, Instant expected) {
    assertThat(Instant.EPOCH.plusNanos(lastTime(text))).isEqualTo(expected);
    // The second time of one minute is read in another way.
    assertThat(Instant.EPOCH.plusNanos(lastTime(text.replace("07", "59"), text)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "02/03/2026 09:05:07",
        "2026-02-30T09:05:07Z",
        "2026-03-02T09:05:61Z",
        "2026-03-02T09:05:07 CST",
        "2026-03-02T09:05:08",
        "1.5"
      })
  void refusesATimeThatIsAmbiguousOrCannotBeCompared(String text) {
    assertThatThrownBy(() -> lastTime("2026-03-02T09:05:07Z", text))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("history:2: ", text);
  }
}
