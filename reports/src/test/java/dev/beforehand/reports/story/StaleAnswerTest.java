package dev.beforehand.reports.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.reports.SampleHistories;
import dev.beforehand.reports.TextReport;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** "Why" cites the cause of a stale answer, and nothing that is only near it. */
class StaleAnswerTest {
  /** Writes a history. JSON is given with single quotes, and a message is known by its id. */
  private static final class Script {
    private final StringBuilder lines =
        new StringBuilder("{'beforehand':1,'recorder':'beforehand'}\n");
    private final Map<String, String> states = new HashMap<>();
    private String process = "";
    private int time;

    /** The next events are this process's, and leave it in this state. */
    Script at(String name, String state) {
      states.put(name, state);
      return at(name);
    }

    Script at(String name) {
      process = name;
      time++;
      return this;
    }

    Script event(String type, String fields) {
      String state =
          states.containsKey(process) && !type.equals("crash")
              ? ",'state':" + states.get(process)
              : "";
      lines.append(
          "{'time':%d,'process':'%s','type':'%s'%s%s}\n"
              .formatted(time, process, type, fields.isEmpty() ? "" : "," + fields, state));
      return this;
    }

    Script call(String type, String f, Object value) {
      time++;
      return event(type, "'f':'%s','value':%s".formatted(f, value));
    }

    /** The message's name is its id without digits. */
    Script send(String id, String value, String... to) {
      return event(
          "send",
          "'message':'%s','f':'%s','value':%s,'to':['%s']"
              .formatted(id, id.replaceAll("\\d", ""), value, String.join("','", to)));
    }

    Script receive(String id) {
      return event("receive", "'message':'" + id + "'");
    }

    Script timer(String name) {
      return event("local", "'f':'" + name + "'");
    }

    String story() {
      return TextReport.story(
          SampleHistories.story(
              (lines + "{'end':true,'settled':false}").replace('\'', '"'), "linearizable"));
    }

    String why() {
      return story().substring(story().indexOf("Why ("));
    }
  }

  @Test
  void namesTheMessageThatArrivedDuringTheReadAndWasNotCounted() {
    Script run = new Script();
    run.at("A", "'empty'").call("invoke", "write", 1).send("STORE", "{'value':1}", "B", "C");
    run.at("C", "'one'").receive("STORE").call("invoke", "read", null).call("ok", "read", 1);
    run.at("B", "'empty'").call("invoke", "read", null).send("QUERY", "{'round':7}", "A", "C");
    run.at("A").receive("QUERY").send("FOUND", "{'value':null}", "B");
    run.at("B", "'one'").receive("STORE").receive("FOUND").call("ok", "read", null);

    assertThat(run.why())
        .containsSubsequence(
            "C reads → 1, when A's write 1 has reached only C.",
            "B receives STORE from A after its own read began, and the answer does not count it.",
            "B reads → nil, from the answer of A.");
  }

  @Test
  void citesTheStateOfTheProcessThatAnsweredAndNotThatOfAnAck() {
    Script run = new Script();
    run.at("A", "'applied'")
        .call("invoke", "write", 1)
        .send("COMMAND", "{'value':1}", "B")
        .call("ok", "write", 1);
    run.at("B", "'blank'").call("invoke", "read", null).send("ASK", "{}", "A");
    run.at("A").receive("ASK").send("ACK", "{}", "B");
    run.at("B").receive("ACK").call("ok", "read", null);

    assertThat(run.why())
        .contains(
            "A sends COMMAND (value 1) to B, which has not reached B when it answers.",
            "B reads → nil, in the state: blank.")
        .doesNotContain("ACK", "applied");
  }

  @Test
  void aNewLeaderThatHasTheWriteIsToldWithItsElectionAndNoLateVote() {
    Script run = new Script();
    run.at("A", "{'term':0}").call("invoke", "write", 1);
    run.at("A", "{'term':1}").timer("election").send("VOTE1", "{'term':1}", "B", "C");
    run.at("B", "{'term':1}").receive("VOTE1").send("VOTED1", "{'term':1}", "A");
    run.at("A", "{'term':1,'log':[{'value':1}]}")
        .receive("VOTED1")
        .send("APPEND1", "{'value':1}", "B", "C");
    run.at("B", "{'term':1,'log':[{'value':1}],'commit':0}")
        .receive("APPEND1")
        .send("ACK1", "{}", "A");
    run.at("A").receive("ACK1").call("ok", "write", 1);
    for (int beat = 10; beat < 70; beat++) {
      run.at("A").timer("beat").send("BEAT" + beat, "{}", "B").at("B").receive("BEAT" + beat);
    }
    run.at("B", "{'term':2,'log':[{'value':1}],'commit':0}")
        .timer("election")
        .send("VOTE2", "{'term':2}", "A", "C");
    run.at("C", "{'term':2}").receive("VOTE2").send("VOTED2", "{'term':2}", "B");
    run.at("B").receive("VOTED2").send("LEAD", "{'term':2}", "C");
    run.at("C").receive("LEAD").call("invoke", "read", null).send("GET", "{}", "B");
    run.at("B").receive("GET").send("REPLY", "{'value':null}", "C");
    run.at("C").receive("REPLY").call("ok", "read", null);

    assertThat(run.why())
        .containsSubsequence(
            "B handles its timer \"election\", after A's write 1 was called.",
            "B has A's write 1 in its state, but answers without it.",
            "in the state: commit 0, log [(value 1)], term 2.")
        .doesNotContain("VOTE", "APPEND");
    assertThat(run.story())
        .contains(
            "C receives VOTE from B and sends VOTED (term 2) to B.",
            " term 1 -> 2\n",
            "events left out")
        .doesNotContain("The page tells more");
  }

  @Test
  void withoutStatesARestartOfTheProcessThatAnsweredIsCited() {
    Script run = new Script();
    run.at("C").call("invoke", "write", 1).send("PUT", "{'value':1}", "S");
    run.at("S").receive("PUT").send("DONE", "{}", "C").event("crash", "").event("restart", "");
    run.at("C")
        .receive("DONE")
        .call("ok", "write", 1)
        .call("invoke", "read", null)
        .send("GET", "{}", "S");
    run.at("S")
        .receive("GET")
        .send("GOT", "{}", "C")
        .at("C")
        .receive("GOT")
        .call("ok", "read", null);

    assertThat(run.why()).contains("S restarts, after C's write 1 had reached it.");
  }

  @Test
  void withoutStatesACopyOfAnOldWriteIsCitedOnlyIfItCameAfterTheNewOne() {
    assertThat(whyWithCopyOfOldWrite(true))
        .contains("S receives PUT from C again, after C's write 2 had reached it.");
    assertThat(whyWithCopyOfOldWrite(false)).doesNotContain("receives");
  }

  private static String whyWithCopyOfOldWrite(boolean late) {
    Script run = new Script();
    run.at("C").call("invoke", "write", 1).send("PUT1", "{'value':1}", "S");
    run.at("S").receive("PUT1").send("DONE1", "{}", "C");
    run.at("C").receive("DONE1").call("ok", "write", 1);
    run.at("C").call("invoke", "write", 2).send("PUT2", "{'value':2}", "S");
    run.at("S").receive(late ? "PUT2" : "PUT1").receive(late ? "PUT1" : "PUT2");
    run.at("S").send("DONE2", "{}", "C");
    run.at("C").receive("DONE2").call("ok", "write", 2);
    run.at("C").call("invoke", "read", null).send("GET", "{}", "S");
    run.at("S").receive("GET").send("GOT", "{'value':1}", "C");
    return run.at("C").receive("GOT").call("ok", "read", 1).why();
  }

  @Test
  void aWriteThatWasIgnoredIsCitedAndANumberThatEqualsItByChanceIsNot() {
    Script run = new Script();
    run.at("C").call("invoke", "write", 1).send("PUT", "{'ts':5,'value':1}", "S");
    run.at("S", "{'ts':9}").receive("PUT").send("DONE", "{}", "C");
    run.at("C")
        .receive("DONE")
        .call("ok", "write", 1)
        .call("invoke", "read", null)
        .send("GET", "{}", "S");
    run.at("S", "{'ts':9,'reads':1}")
        .receive("GET")
        .at("S", "{'ts':9}")
        .timer("wait")
        .send("GOT", "{}", "C");
    run.at("C").receive("GOT").call("ok", "read", null);

    assertThat(run.why())
        .contains("S receives PUT from C, but does not keep C's write 1, in the state: ts 9.")
        .doesNotContain("no longer");
  }

  @Test
  void aWriteThatARestartLostIsToldWithTheRecoveryAndTheOldAck() {
    String none = "{'value':null}";
    String one = "{'value':1}";
    Script run = new Script();
    run.at("W", "{'acks':0}").call("invoke", "write", 1).send("PUT", one, "A", "B", "C");
    run.at("A", one).receive("PUT").send("ACK1", one, "W").at("W").receive("ACK1");
    run.at("A").event("crash", "").at("A", none).event("restart", "").send("GET1", "{}", "B", "C");
    run.at("B", none).receive("GET1").send("ACK2", none, "A").at("A").receive("ACK2");
    run.at("C", none).receive("GET1").send("ACK3", none, "A").at("A").receive("ACK3");
    run.at("B", one)
        .receive("PUT")
        .send("ACK4", one, "W")
        .at("W")
        .receive("ACK4")
        .call("ok", "write", 1);
    run.at("W").call("invoke", "read", null).send("GET2", "{}", "A", "B", "C");
    run.at("A").receive("GET2").send("ACK5", none, "W").at("W").receive("ACK5");
    run.at("C")
        .receive("GET2")
        .send("ACK6", none, "W")
        .at("W")
        .receive("ACK6")
        .call("ok", "read", null);

    assertThat(run.why())
        .containsSubsequence(
            "A receives PUT from W, and so has W's write 1 in its state.",
            "A restarts, and no longer has W's write 1.",
            "A has heard back from B and C since its restart, and no reply has the value.",
            "W writes 1, with A's ACK from before that loss among its replies.",
            "W reads → nil, from the answers of A and C.")
        .doesNotContain("sends");
  }

  @Test
  void aTermThatEqualsTheValuesIsNotTakenForThem() {
    Script run = new Script();
    String log = "'log':[{'value':2}]";
    run.at("A", "{'term':1}").timer("election");
    run.at("A", "{'term':1," + log + "}")
        .call("invoke", "write", 2)
        .send("APPEND1", "{'value':2}", "B");
    run.at("B", "{'term':1," + log + "}").receive("APPEND1").send("ACK1", "{'term':1}", "A");
    run.at("A").receive("ACK1").call("ok", "write", 2);
    run.at("A").call("invoke", "cas", "[3,1]").call("fail", "cas", "[3,1]");
    run.at("A", "{'term':2," + log + "}")
        .call("invoke", "read", null)
        .send("BEAT", "{'term':2}", "B");
    run.at("B").receive("BEAT").send("ACK2", "{'term':2}", "A");
    run.at("A").receive("ACK2").call("ok", "read", null);
    assertThat(run.why())
        .contains("A has A's write 2 in its state, but answers without it.")
        .doesNotContain("B has", "ACK");
  }

  @Test
  void aReplyThatComesAfterTheCallerHasChosenIsNoSourceOfItsAnswer() {
    String none = "{'value':null}";
    Script run = new Script();
    run.at("W").call("invoke", "write", 1).send("PUT1", "{'value':1}", "A").call("ok", "write", 1);
    run.at("R").call("invoke", "read", null).send("GET", "{}", "A", "B", "C");
    run.at("B").receive("GET").send("ACK1", none, "R").at("R").receive("ACK1");
    run.at("C")
        .receive("GET")
        .send("ACK2", none, "R")
        .at("R")
        .receive("ACK2")
        .send("PUT2", none, "B");
    run.at("A")
        .receive("PUT1")
        .receive("GET")
        .send("ACK3", "{'value':1}", "R")
        .at("R")
        .receive("ACK3");
    run.at("B")
        .receive("PUT2")
        .send("ACK4", none, "R")
        .at("R")
        .receive("ACK4")
        .call("ok", "read", null);
    assertThat(run.why()).contains("R reads → nil, from the answers of B and C.");
  }
}
