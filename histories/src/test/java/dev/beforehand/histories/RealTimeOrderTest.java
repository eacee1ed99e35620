package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.json.JsonLogReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RealTimeOrderTest {
  private static final String SEND = "{\"process\":9,\"type\":\"send\",\"message\":1}\n";

  private static String call(int process, String fields) {
    return "{\"process\":" + process + ",\"type\":\"invoke\",\"f\":\"read\"" + fields + "}\n";
  }

  private static Optional<RealTimeOrder.Source> source(String... files) throws IOException {
    HistoryBuilder history = History.builder();
    for (int i = 0; i < files.length; i++) {
      JsonLogReader.read(new ByteArrayInputStream(files[i].getBytes(UTF_8)), "file" + i, history);
    }
    return RealTimeOrder.of(history.build()).map(RealTimeOrder::source);
  }

  @Test
  void indexComesFirstButOnlyInOneFile() throws IOException {
    String a = call(1, ",\"index\":2,\"time\":1");
    String b = call(2, ",\"index\":1,\"time\":2");
    assertThat(source(a + b)).contains(RealTimeOrder.Source.INDEX);
    assertThat(source(a, b)).contains(RealTimeOrder.Source.TIME);
  }

  @Test
  void aMissingTimeLeavesTwoOrdersThatBoundTheTrueOne() throws IOException {
    String timed = SEND + call(1, ",\"time\":1");
    assertThat(source(timed)).contains(RealTimeOrder.Source.TIME);
    RealTimeOrder order = RealTimeOrder.of(JsonReader.parse(timed + call(2, ""))).orElseThrow();
    assertThat(order.at(2)).isLessThan(order.at(1));
    assertThat(order.alternatives())
        .singleElement()
        .satisfies(other -> assertThat(other.at(2)).isGreaterThan(other.at(1)));
    assertThat(source(timed + call(2, "") + call(2, ""))).isEmpty();
  }

  @Test
  void fileOrderNeedsOneFileWithoutMessages() throws IOException {
    assertThat(source(call(1, "") + call(2, ""))).contains(RealTimeOrder.Source.FILE_ORDER);
    assertThat(source(call(1, ""), call(2, ""))).isEmpty();
    assertThat(source(call(1, "") + SEND)).isEmpty();
  }

  @Test
  void logsThatWereConcatenatedWithTheirHeadersAreSeveralFiles() throws IOException {
    String header = "{\"beforehand\":1}\n";
    String indexed = ",\"index\":0,\"time\":1";
    assertThat(source(header + call(1, indexed) + header + call(2, indexed)))
        .contains(RealTimeOrder.Source.TIME);
    assertThat(source(header + call(1, "") + header + call(2, ""))).isEmpty();
    assertThat(source(header + call(1, "") + call(2, "")))
        .contains(RealTimeOrder.Source.FILE_ORDER);
  }

  @Test
  void aCrashWithoutATimeLeavesFileOrderOnlyIfTheTimesAgreeWithIt() throws IOException {
    String first = call(1, ",\"time\":5") + "{\"process\":1,\"type\":\"crash\"}\n";
    assertThat(source(first + call(2, ",\"time\":5"))).contains(RealTimeOrder.Source.FILE_ORDER);
    assertThat(source(first + call(2, ",\"time\":4"))).contains(RealTimeOrder.Source.TIME);
  }

  @Test
  void timeMayNotGoBackwardsInAProcess() {
    assertThatThrownBy(() -> source(call(1, ",\"time\":2") + call(1, ",\"time\":1")))
        .hasMessageStartingWith("file0:2: \"time\" goes backwards");
  }
}
