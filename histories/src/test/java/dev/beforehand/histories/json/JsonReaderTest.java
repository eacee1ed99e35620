package dev.beforehand.histories.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.Stamp;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonReaderTest {
  private static final String WHOLE =
      """
      {"beforehand":1,"properties":["clock-condition"],"protocol":"demo"}
      {"process":"P1","type":"invoke","f":"acquire","key":"k","time":5}
      {"process":"P1","type":"send","message":"m1","f":"REQUEST","to":["P0"],"clock":1,"é":"ü"}
      {"fault":"loss","targets":["P1","P2"],"message":"m1","time":6,"detail":"lost"}
      {"process":"P0","type":"receive","message":"m1","value":{"a":[1,true,null,2.5]},"clock":2}
      {"process":"P1","type":"ok","f":"acquire","token":7,"lease":100,"index":3}
      {"end":true,"settled":false,"time":9,"patience":4}
      """;

  private static History read(byte[] bytes) throws IOException {
    HistoryBuilder history = History.builder();
    JsonLogReader.read(new ByteArrayInputStream(bytes), "h.jsonl", history);
    return history.build();
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "-1, 1", "0, 1", "1, 5000", "0, 20000"})
  void theFirstFaultIsNamedWhereverTheBatchesEnd(int offset, int between) {
    String event = "{\"process\":1,\"type\":\"local\"}\n";
    int before = 2 * BatchPipeline.BATCH - 1 + offset;
    String text = event.repeat(before) + "{\"process\":1}\n" + event.repeat(between) + "garbage\n";
    assertThatThrownBy(() -> JsonReader.parse(text))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("history:" + (before + 1) + ":", "no \"type\"");
  }

  @Test
  void aLongFileKeepsItsOrderUpToATornLine() {
    StringBuilder text = new StringBuilder("{\"beforehand\":1}\n");
    for (int i = 0; i < 3 * BatchPipeline.BATCH; i++) {
      text.append("{\"process\":\"A\",\"type\":\"local\",\"clock\":" + i + "}\n");
    }
    assertThat(JsonHistoryWriter.toString(JsonReader.parse(text + "{\"proc")))
        .isEqualTo(text.toString().replaceFirst("}", ",\"origin\":{\"dropped\":1}}"));
  }

  @Test
  void writesBackWhatItRead() {
    assertThat(JsonHistoryWriter.toString(JsonReader.parse(WHOLE))).isEqualTo(WHOLE);
  }

  @Test
  void readsAllThreeKindsOfStamp() {
    assertThat(stamp("3")).isEqualTo(new Stamp.Scalar(3));
    assertThat(stamp("[3,1]")).isEqualTo(new Stamp.Hybrid(3, 1));
    assertThat(stamp("{\"b\":2,\"c\":0,\"a\":1}"))
        .isEqualTo(Stamp.Vector.of(Map.of("a", 1L, "b", 2L)));
  }

  private static Stamp stamp(String json) {
    return JsonReader.parse("{\"process\":1,\"type\":\"local\",\"clock\":" + json + "}").stamp(0);
  }

  @Test
  void takesFilesAsPeopleSaveThem() {
    String messy =
        "\uFEFF"
            + WHOLE
                .replace("\n", "\r\n\r\n")
                .replace(
                    "\"process\":\"P0\",\"type\":\"receive\"",
                    "\"Type\":\"RECEIVE\", \"PROCESS\":\"P0\"")
                .replace("\"clock\":2", "\"clock\":2.0,\"token\":null")
                .replace("\"beforehand\":1", "\"beforehand\":1.0")
                .replace("\"patience\":4", "\"patience\":4e0")
                .replace("\"end\"", "\"End\"");
    assertThat(JsonHistoryWriter.toString(JsonReader.parse(messy))).isEqualTo(WHOLE);
  }

  @Test
  void takesAnIntegerAndItsTextAsOneName() {
    History history =
        JsonReader.parse(
            """
            {"process":"2","type":"receive","message":7}
            {"process":2,"type":"local"}
            {"process":1,"type":"send","message":"7"}
            """);
    assertThat(history.processes()).containsExactly("2", "1");
    assertThat(history.sendOf(0)).isEqualTo(2);
  }

  @Test
  void aFileTornAtAnyByteKeepsItsWholeLines() throws IOException {
    byte[] bytes = WHOLE.getBytes(UTF_8);
    for (int length = WHOLE.indexOf('\n'); length < bytes.length - 1; length++) {
      byte[] torn = Arrays.copyOf(bytes, length);
      Set<String> lines = Set.copyOf(WHOLE.lines().toList());
      long events =
          new String(torn, UTF_8)
              .lines()
              .filter(lines::contains)
              .filter(l -> l.contains("process\""))
              .count();
      History history = read(torn);
      assertThat(history.ending().state()).isEqualTo(Ending.State.CUT_SHORT);
      assertThat(history.size()).as("torn at %d", length).isEqualTo(events);
    }
  }

  @Test
  void onlyTheLastLineMayBeTorn() {
    String start =
        "\uFEFF{\"beforehand\":1}\r\n" + "{\"process\":1,\"type\":\"local\"}\r\n".repeat(999);
    for (String torn : List.of("{\"process\":1,", "{", "garbage", "\0\0\0")) {
      assertThat(JsonReader.parse(start + torn + "\r\n \r\n").size()).isEqualTo(999);
      assertThatThrownBy(() -> JsonReader.parse(start + torn + "\n{\"process\":1,\"type\":\"ok\"}"))
          .hasMessageStartingWith("history:1001: broken JSON");
    }
  }

  @Test
  void aCutFileLosesReceiptsWithoutSendsAndTheirFuture() {
    History history =
        JsonReader.parse(
            """
            {"beforehand":1}
            {"process":"C","type":"local","f":"kept"}
            {"process":"C","type":"receive","message":"second"}
            {"process":"C","type":"local"}
            {"process":"B","type":"local","f":"kept"}
            {"process":"B","type":"receive","message":"first"}
            {"process":"B","type":"send","message":"second"}
            {"process":"A","type":"local","f":"kept"}
            {"process":"A","type":"send","mess""");
    assertThat(history.events()).extracting(Event::f).containsExactly("kept", "kept", "kept");
    assertThat(history.location(2)).isEqualTo("history:8");
  }

  @Test
  void concatenatedLogsAreCutIfAnyLacksItsEnd() {
    String log = "{\"beforehand\":1}\n{\"process\":1,\"type\":\"local\"}\n";
    String end = "{\"end\":true}\n";
    assertThat(JsonReader.parse(log + end + log + end).ending()).isEqualTo(Ending.SETTLED);
    assertThat(JsonReader.parse(log + log + end).ending()).isEqualTo(Ending.CUT_SHORT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"process":1,"type":"local"                       | broken JSON
          {"process":1,"type":local}                        | broken JSON
          garbage                                           | broken JSON
          42                                                | JSON object
          {"process":1}                                     | no "type"
          {"type":"send","message":"x"}                     | no "process"
          {"process":1,"type":"sent"}                       | unknown type "sent"
          {"process":1.5,"type":"local"}                    | a string or an integer
          {"process":1,"type":"send"}                       | needs a "message"
          {"process":1,"type":"send","message":"m"}         | sent twice; the first send is at history:2
          {"process":1,"type":"receive","message":"x"}      | received but never sent
          {"process":1,"type":"local","clock":[1,2]}        | mixed kinds of stamp
          {"process":1,"type":"local","clock":"7"}          | this clock is a string
          {"process":1,"type":"local","clock":true}         | a number, a string
          {"process":1,"type":"local","clock":{"a":-1}}     | from 0 up
          {"process":1,"type":"local","time":1e30}          | 64 bits
          {"process":1,"type":"local","clock":1,"Clock":2}  | twice
          {"beforehand":2}                                  | format version 1, not 2
          {"end":true,"settled":"no"}                       | true or false
          """)
  void namesTheLineAndCauseOfBadInput(String line, String cause) {
    String text =
        "{\"beforehand\":1}\n{\"process\":0,\"type\":\"send\",\"message\":\"m\",\"clock\":1}\n\n"
            + line
            + "\n{\"end\":true}\n";
    assertThatThrownBy(() -> JsonReader.parse(text))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("history:4: ")
        .hasMessageContaining(cause);
  }

  @Test
  void aTypoOnAWholeLastLineIsNoTear() {
    assertThatThrownBy(() -> JsonReader.parse("{\"beforehand\":1}\n{\"end\":true,}\n"))
        .hasMessageStartingWith("history:2: broken JSON");
  }

  @Test
  void aTornLineIsBadInputWithoutAHeader() {
    assertThatThrownBy(() -> JsonReader.parse("{\"process\":1,\"type\":\"local\"}\n{\"proc"))
        .hasMessageStartingWith("history:2: broken JSON");
  }

  @Test
  void refusesNestingPastTheLimit() {
    String deep = "{\"process\":1,\"type\":\"local\",\"value\":" + "[".repeat(100_000);
    assertThatThrownBy(() -> JsonReader.parse("{\"beforehand\":1}\n" + deep))
        .hasMessage("history:2: the record nests deeper than the limit of 200 levels");
  }
}
