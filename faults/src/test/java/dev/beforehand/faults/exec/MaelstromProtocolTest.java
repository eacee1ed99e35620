package dev.beforehand.faults.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.EventType;
import dev.beforehand.impl.Completion;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.workloads.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MaelstromProtocolTest {
  private final MaelstromServices services = new MaelstromServices(new SplittableRandom(1));

  private static NodeMessage message(String src, String dest, String fields) {
    return NodeMessage.parse(
        "{'src':'%s','dest':'%s','body':{%s}}".formatted(src, dest, fields).replace('\'', '"'));
  }

  private NodeMessage ask(String node, String service, String fields) {
    return services.answer(message(node, service, "'msg_id':7,'key':0," + fields));
  }

  @ParameterizedTest
  @CsvSource({
    "read, 20, OK", "write, 20, FAIL", "write, 1, FAIL", "write, 10, FAIL", "write, 11, FAIL",
    "write, 12, FAIL", "write, 14, FAIL", "write, 21, FAIL", "write, 22, FAIL", "write, 30, FAIL",
    "write, 0, INFO", "write, 13, INFO", "write, 1000, INFO", "write, null, INFO"
  })
  void onlyADefiniteErrorIsAFailure(String name, String code, EventType outcome) {
    Completion end =
        MaelstromCalls.completion(
            Workloads.register("0").wire(),
            new Invocation(name, "0", null),
            message("n0", "c1", "'type':'error','code':" + code));
    assertThat(end.outcome()).isEqualTo(outcome);
    assertThat(end.result()).isNull();
  }

  @Test
  void aBodyArrivesAsItWasSent() {
    String body = "\"body\":{\"a\":[1.10,123456789012345678901234567890,null],\"é\":\"\\n\"}";
    NodeMessage sent = NodeMessage.parse(" {" + body + ",\"dest\":\"n1\",\"src\":\"c1\"}\r");
    assertThat(sent.line(5)).isEqualTo("{\"src\":\"c1\",\"dest\":\"n1\"," + body + ",\"id\":5}\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hello",
        "[1]",
        "{\"src\":\"n0\",\"body\":{}}",
        "{\"src\":\"n0\",\"dest\":\"n1\",\"body\":{}}{}"
      })
  void aLineThatIsNoMessageIsQuoted(String line) {
    assertThatThrownBy(() -> NodeMessage.parse(line)).hasMessageEndingWith(": " + line);
  }

  @Test
  void linKvCreatesOnlyWhenAskedTo() {
    String cas = "'type':'cas','from':1,'to':2";
    assertThat(ask("n0", "lin-kv", cas).integer("code")).isEqualTo(20);
    assertThat(ask("n0", "lin-kv", cas + ",'create_if_not_exists':true").type())
        .isEqualTo("cas_ok");
    assertThat(ask("n0", "lin-kv", cas).integer("code")).isEqualTo(22);
    NodeMessage read = ask("n1", "lin-kv", "'type':'read'");
    assertThat(read.integer("value")).isEqualTo(2);
    assertThat(read.integer("in_reply_to")).isEqualTo(7);
  }

  @Test
  void seqKvIsStaleButNeverGoesBack() {
    List<Long> lags = new ArrayList<>();
    List<Long> reads = new ArrayList<>();
    for (long value = 1; value <= 200; value++) {
      ask("n0", "seq-kv", "'type':'write','value':" + value);
      assertThat(ask("n0", "seq-kv", "'type':'read'").integer("value")).isEqualTo(value);
      long read = ask("n1", "seq-kv", "'type':'read'").body().path("value").asLong();
      reads.add(read);
      lags.add(value - read);
    }
    assertThat(reads).isSorted();
    assertThat(lags).anyMatch(lag -> lag > 0);
  }

  @Test
  void onSeqKvARequestThatChangesNothingMayStayOnAnOldState() {
    List<String> answers = new ArrayList<>();
    for (long value = 1; value <= 50; value++) {
      ask("n0", "seq-kv", "'type':'write','value':" + value);
      answers.add(
          ask("n1", "seq-kv", "'type':'cas','from':%d,'to':%d".formatted(value, value)).type());
    }
    assertThat(answers).contains("cas_ok", "error");
    ask("n1", "seq-kv", "'type':'write','value':-1");
    assertThat(ask("n1", "seq-kv", "'type':'read'").integer("value")).isEqualTo(-1);
  }

  @Test
  void twoMessagesOnOneLineAreBlamedOnThreads() {
    String line = "{\"src\":\"n0\",\"dest\":\"n1\",\"body\":{}}";
    assertThatThrownBy(() -> NodeMessage.parse(line + line))
        .hasMessageContaining("under a lock")
        .hasMessageNotContaining("logs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "grid | 5 | {n0=[n1, n3], n1=[n0, n2, n4], n2=[n1], n3=[n0, n4], n4=[n1, n3]}",
        "grid | 1 | {n0=[]}",
        "line | 3 | {n0=[n1], n1=[n0, n2], n2=[n1]}",
        "total | 3 | {n0=[n1, n2], n1=[n0, n2], n2=[n0, n1]}",
        "tree | 4 | {n0=[n1, n2], n1=[n0, n3], n2=[n0], n3=[n1]}",
        "tree3 | 5 | {n0=[n1, n2, n3], n1=[n0, n4], n2=[n0], n3=[n0], n4=[n1]}"
      })
  void topologiesAreMaelstroms(String name, int nodes, String neighbours) {
    assertThat(Topology.named(name).neighbours(nodes)).hasToString(neighbours);
  }

  @Test
  void lwwKvGoesBackAndThenAgrees() {
    ask("n0", "lww-kv", "'type':'write','value':1");
    List<Long> reads = new ArrayList<>();
    while (reads.size() < 300) {
      reads.add(ask("n0", "lww-kv", "'type':'read'").body().path("value").asLong());
    }
    assertThat(reads).contains(0L);
    assertThat(reads.subList(250, 300)).containsOnly(1L);
  }
}
