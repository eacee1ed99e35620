package dev.beforehand.faults.exec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExecRecorderTest {
  private final ExecRecorder recorder = new ExecRecorder(3);
  private long time;

  @BeforeEach
  void initialize() {
    for (int node = 0; node < 3; node++) {
      recorder.lineWritten(node);
      recorder.initialized(node, message("c0", "'seen':1"));
    }
  }

  private static NodeMessage message(String dest, String fields) {
    return NodeMessage.parse(
        "{'src':'n','dest':'%s','body':{%s}}".formatted(dest, fields).replace('\'', '"'));
  }

  private void send(int from, int to, String type, String fields) {
    String id = recorder.sent(from, message("n" + to, "'type':'" + type + "'," + fields), ++time);
    recorder.delivered(new MessageRouter.Packet(from, to, id, type, "{}"), ++time);
  }

  private History history() {
    return recorder.history(Header.NONE, Ending.SETTLED);
  }

  private static List<String> eventsOf(String process, History history) {
    return IntStream.range(0, history.size())
        .mapToObj(history::event)
        .filter(event -> event.process().equals(process))
        .map(event -> event.type() + (event.f() == null ? "" : " " + event.f()))
        .toList();
  }

  @Test
  void aLineIsReceivedWhereTheNodeSaysThatItTookIt() {
    send(0, 1, "A", "'seen':1");
    recorder.invoked(
        1, recorder.lineWritten(1), Event.of("n1", EventType.INVOKE).f("acquire"), ++time);
    send(1, 2, "B", "'seen':1");
    send(1, 2, "C", "'seen':3");
    History history = history();
    assertThat(eventsOf("n1", history))
        .containsExactly("send B", "receive A", "invoke acquire", "send C");
    assertThat(history.header().timed()).isFalse();
  }

  @Test
  void sendsWithTheSameSeenAndClockAreOneBroadcast() {
    send(0, 1, "A", "'seen':1,'clock':1");
    send(0, 2, "A", "'seen':1,'clock':1");
    send(0, 1, "B", "'seen':1,'clock':2");
    send(1, 0, "C", "'seen':1,'clock':1");
    send(0, 2, "B", "'seen':2,'clock':2");
    History history = history();
    assertThat(eventsOf("n0", history)).containsExactly("send A", "send B", "receive C", "send B");
    assertThat(history.to(0)).containsExactly("n1", "n2");
  }

  @Test
  void oneMessageWithoutSeenLeavesNoEdgeAtAll() {
    send(0, 1, "A", "'seen':1,'clock':1");
    send(1, 0, "B", "'clock':2");
    History history = history();
    assertThat(history.hasMessages()).isFalse();
    assertThat(history.header().timed()).isTrue();
    assertThat(recorder.whyUnstamped()).startsWith("n1's B has no \"seen\"");
  }

  @Test
  void anAnswerByAnotherNodeMakesHoldsTimed() {
    send(1, 0, "acquire", "'seen':1");
    recorder.answered(0, message("c2", "'seen':2"), 0);
    assertThat(history().header().timed()).isTrue();
  }

  @Test
  void aCrashLosesUnreadLinesAndStartsTheCountAgain() {
    send(0, 1, "A", "'seen':1");
    recorder.crashed(1, ++time);
    recorder.restarted(1, ++time);
    recorder.lineWritten(1);
    send(0, 1, "B", "'seen':1");
    send(1, 0, "C", "'seen':2");
    assertThat(eventsOf("n1", history()))
        .containsExactly("crash", "restart", "receive B", "send C");
  }

  @Test
  void aSeenThatCannotBeTrueIsRefused() {
    assertThatThrownBy(() -> send(0, 1, "A", "'seen':2"))
        .hasMessageContaining("gave 2 as \"seen\", but had taken at least 1 and at most 1");
    assertThatThrownBy(() -> send(0, 1, "A", "'seen':0")).hasMessageContaining("gave 0");
    assertThatThrownBy(() -> send(0, 1, "A", "'seen':1,'clock':'noon'"))
        .hasMessageContaining("bad \"clock\"");
  }
}
