package dev.beforehand.checker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.beforehand.checker.Witness.Wait;
import dev.beforehand.checker.Witness.WaitKind;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitDiagnosisTest {
  private final HistoryBuilder history = History.builder();
  private long time;
  private int messages;

  private void add(String process, EventType type, String f) {
    history.add(Event.of(process, type).f(f).time(++time).build());
  }

  private String send(String from, String kind, String... to) {
    String id = "m" + ++messages;
    history.add(
        Event.of(from, EventType.SEND).f(kind).to(List.of(to)).message(id).time(++time).build());
    return id;
  }

  private void receive(String process, String id) {
    history.add(Event.of(process, EventType.RECEIVE).message(id).time(++time).build());
  }

  private String ask(String process, String... whom) {
    add(process, EventType.INVOKE, Event.ACQUIRE);
    return send(process, "REQUEST", whom);
  }

  private void answer(String process, String question, String kind, String asker) {
    receive(process, question);
    receive(asker, send(process, kind, asker));
  }

  private Finding progress(Ending ending) {
    return Checker.check(history.end(ending).build(), "progress").findings().get("progress");
  }

  private static List<Wait> waits(Finding finding) {
    return ((Witness.Waiting) finding.violations().get(0).witness()).waits();
  }

  @Test
  void namesACycleOfAnyLengthAlongThoseThatWereAsked() {
    int size = 20;
    List<String> questions = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      questions.add(ask("P" + i, "P" + (i + 1) % size));
    }
    for (int i = 0; i < size; i++) {
      receive("P" + (i + 1) % size, questions.get(i));
    }
    Finding finding = progress(Ending.SETTLED);
    assertThat(finding.summary())
        .contains("deadlock", "P0 waits for P1, and P1 waits for P2", "P19 waits for P0");
    assertThat(waits(finding)).hasSize(size).allMatch(wait -> wait.kind() == WaitKind.CYCLE);
  }

  @Test
  void followsAVoteToTheCallThatHasIt() {
    String a = ask("A", "X", "Y");
    String b = ask("B", "X", "Y");
    String c = ask("C", "Y");
    answer("X", a, "LOCKED", "A");
    answer("Y", b, "LOCKED", "B");
    answer("X", b, "FAILED", "B");
    receive("Y", a);
    receive("Y", c);
    Finding finding = progress(Ending.SETTLED);
    assertThat(finding.summary())
        .endsWith(
            "A waits for Y's LOCKED, which went to B, and B waits for X's LOCKED, which went to A");
    assertThat(waits(finding))
        .extracting(Wait::waitsFor, Wait::kind)
        .containsExactly(
            tuple("Y", WaitKind.CYCLE), tuple("X", WaitKind.CYCLE), tuple("Y", WaitKind.NO_ANSWER));
  }

  @Test
  void thoseThatAskEveryoneForATokenDoNotWaitForEachOther() {
    String a = ask("A", "B", "T");
    String b = ask("B", "A", "T");
    receive("B", a);
    receive("A", b);
    receive("T", a);
    receive("T", b);
    Finding finding = progress(Ending.SETTLED);
    assertThat(finding.summary()).isEqualTo("A waits for ever: no process answered its REQUEST");
    assertThat(waits(finding)).hasSize(2).allMatch(wait -> wait.waitsFor() == null);
  }

  @Test
  void aLivelockIsNotBlamedOnTheMessageInFlight() {
    String want = ask("A", "B");
    String other = ask("B", "A");
    for (int round = 0; round < 50; round++) {
      receive("B", want);
      receive("A", other);
      other = send("B", "WANT", "A");
      want = send("A", "WANT", "B");
    }
    Finding finding = progress(Ending.gaveUp(time, 100));
    assertThat(finding.summary()).contains("livelock", "WANT").doesNotContain("never reached");
    assertThat(waits(finding))
        .allMatch(wait -> wait.kind() == WaitKind.LIVELOCK && wait.waitsFor() == null);
  }

  @Test
  void aMessageThatIsLongOverdueIsLostInAnUnsettledRunToo() {
    ask("A", "B");
    assertThat(progress(Ending.gaveUp(1000, 100)).summary())
        .endsWith("its REQUEST never reached B");
  }

  @Test
  void aMessageThatDiedWithItsSenderIsBlamedOnTheCrash() {
    receive("B", ask("A", "B"));
    send("B", "GRANT", "A");
    add("B", EventType.CRASH, null);
    Finding finding = progress(Ending.SETTLED);
    assertThat(waits(finding))
        .extracting(Wait::waitsFor, Wait::kind)
        .containsExactly(tuple("B", WaitKind.CRASH));
  }

  @Test
  void refusalsViolateProgressOnlyIfTheyLastThroughTheLoneRequests() {
    add("A", EventType.INVOKE, Event.ACQUIRE);
    add("A", EventType.OK, Event.ACQUIRE);
    add("A", EventType.INVOKE, Event.RELEASE);
    add("A", EventType.OK, Event.RELEASE);
    add("B", EventType.INVOKE, Event.ACQUIRE);
    add("B", EventType.FAIL, Event.ACQUIRE);
    assertThat(progress(Ending.SETTLED).verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(progress(new Ending(Ending.State.SETTLED, 10L, 9L, null)).verdict())
        .isEqualTo(Verdict.HOLDS);
    assertThat(progress(new Ending(Ending.State.SETTLED, 10L, 5L, null)).summary())
        .contains("refuses everyone");
  }
}
