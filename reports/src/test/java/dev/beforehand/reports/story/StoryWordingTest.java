package dev.beforehand.reports.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.SampleHistories;
import dev.beforehand.reports.TextReport;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Each sentence must be true of its history, and say a thing once. */
class StoryWordingTest {
  /** P0 asks, and then tells P1, which asks too. */
  private static final String REQUESTS =
      """
      {"process":"P0","type":"invoke","f":"acquire"}
      {"process":"P0","type":"send","message":"m1","f":"APP","to":["P1"]}
      {"process":"P1","type":"receive","message":"m1"}
      {"process":"P1","type":"invoke","f":"acquire"}
      """;

  private static final String GRANT =
      """
      {"process":"%s","type":"ok","f":"acquire"}
      """;

  private static final String OF_RUNTIME = "{\"beforehand\":1,\"recorder\":\"beforehand\"}\n";

  private static String storyText(String history, String property) {
    return TextReport.story(SampleHistories.story(history, property));
  }

  @Test
  void aNumberIsCalledAProcessInEveryHeadline() {
    UnaryOperator<String> numbered = history -> history.replaceAll("\"P(\\d)\"", "$1");
    assertThat(storyText(numbered.apply(SampleHistories.REORDER), "exclusion"))
        .contains("process 1 was granted the lock while process 0 still held it");
    assertThat(storyText(numbered.apply(SampleHistories.RELAY), "clock-condition"))
        .contains("process 0's send", "process 2's receipt of PONG from process 1");
    assertThat(storyText(numbered.apply(SampleHistories.CRASH), "progress"))
        .contains("process 1 waits for ever: it needs an answer from process 0");
    assertThat(storyText(numbered.apply(REQUESTS + GRANT.formatted("P1")), "order"))
        .contains("process 1 was granted it while process 0 still waited");
  }

  @Test
  void stepsWriteValuesAsTheExplanationDoes() {
    String history =
        """
        {"process":0,"type":"invoke","f":"cas","value":[null,2]}
        {"process":0,"type":"ok","f":"cas","value":[null,2]}
        {"process":1,"type":"invoke","f":"read"}
        {"process":1,"type":"ok","f":"read"}
        """;
    assertThat(storyText(history, "linearizable"))
        .containsSubsequence(
            "calls cas [nil 2], which succeeds", "reads → nil", "Why", "cas [nil 2]", "read → nil");
  }

  @Test
  void timeCountsFromAFaultThatPrecedesEveryEvent() {
    String history =
        """
        {"fault":"pause","targets":["P0"],"time":2000000}
        {"process":"P0","type":"invoke","f":"acquire","time":10000000}
        {"process":"P0","type":"ok","f":"acquire","time":11000000}
        {"process":"P1","type":"invoke","f":"acquire","time":12000000}
        {"process":"P1","type":"ok","f":"acquire","time":15000000}
        """;
    assertThat(storyText(history, "exclusion")).contains("[0 ms] Fault: pause", "[13 ms] P1");
  }

  @Test
  void aCallAndItsReturnEachHaveTheirTime() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"stamp","time":0}
        {"process":"P0","type":"local","f":"wait","time":5000000}
        {"process":"P0","type":"ok","f":"stamp","value":7,"time":5000000}
        {"process":"P1","type":"invoke","f":"stamp","time":6000000}
        {"process":"P1","type":"ok","f":"stamp","value":3,"time":9000000}
        """;
    assertThat(storyText(history, "stamp-order"))
        .contains("[0 ms to 5 ms] P0 asks", "[6 ms to 9 ms] P1 asks");
    assertThat(storyText(OF_RUNTIME + history.replace("}", ",\"state\":\"any\"}"), "stamp-order"))
        .containsSubsequence(
            "[0 ms] P0 asks for a stamp.", "[5 ms] P0 handles its timer", "[5 ms] P0 is given");
  }

  @Test
  void aClocksReadingIsToldOnTheScaleOfTheSteps() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"acquire","time":1000000}
        {"process":"P0","type":"send","message":"m","f":"ASK","time":1000000,"value":{"lengthNanos":30000000000,"untilNanos":40001000000}}
        """;
    assertThat(storyText(OF_RUNTIME + history, "exclusion"))
        .contains("ASK (length 30 s, until 30.0000 s)");
    assertThat(
            storyText(
                OF_RUNTIME.replace("}", ",\"clockStart\":20000000000}") + history, "exclusion"))
        .contains("until 20.0000 s");
    assertThat(storyText(history, "exclusion")).contains("until 40 s");
  }

  @Test
  void aHoldWhoseReleaseFailedGoesOnWhereTheModelSaysSo() {
    String history =
        """
        {"process":0,"type":"invoke","f":"acquire"}
        {"process":0,"type":"ok","f":"acquire"}
        {"process":0,"type":"invoke","f":"release"}
        {"process":0,"type":"fail","f":"release"}
        {"process":1,"type":"invoke","f":"acquire"}
        {"process":1,"type":"ok","f":"acquire"}
        """;
    StoryView story = new StoryView(SampleHistories.story(history, "linearizable"));

    assertThat(story.headline()).contains("the lock is held");
    assertThat(story.mainView.holds.get(0).until()).isEqualTo(story.order.end());
  }

  @Test
  void aLogsStepsTellNoCallThatItLacksAndNoFieldThatAllShare() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"acquire","implied":true,"time":1}
        {"process":"P0","type":"ok","f":"acquire","time":1,"app":"shop","pid":1}
        {"process":"P1","type":"invoke","f":"acquire","implied":true,"time":2}
        {"process":"P1","type":"ok","f":"acquire","time":2,"app":"shop","pid":2}
        {"process":"P1","type":"invoke","f":"release","time":3,"app":"shop","pid":2}
        """;
    Story story = SampleHistories.story(history, "exclusion");

    assertThat(TextReport.story(story)).contains("P0 is granted the lock.").doesNotContain("asks");
    assertThat(new StoryView(story).mainView.steps)
        .extracting(NarrativeStep::details)
        .containsExactly("pid: 1", "pid: 2", "pid: 2");
  }

  @Test
  void aLongNameDoesNotCrowdOutTheHeadline() {
    String history = SampleHistories.REORDER.replace("\"P1\"", "\"" + "w".repeat(2_000) + "-1\"");
    assertThat(new StoryView(SampleHistories.story(history, "exclusion")).headline())
        .endsWith("w-1 was granted the lock while P0 still held it")
        .hasSizeLessThan(120);
  }

  @Test
  void aRestartIsNotToldAsASecondCrash() {
    String history =
        SampleHistories.CRASH
                .replace("\"fault\":\"crash\"", "\"fault\":\"restart\"")
                .replace("P0 crashed", "P0 crashed and restarted")
            + "{\"process\":\"P0\",\"type\":\"restart\"}";
    assertThat(storyText(history, "progress").lines().findFirst().orElseThrow())
        .endsWith("never reached P0, which crashed, and later restarted.");
  }

  @Test
  void grantsThatOnlyLuckPutInOrderLackAnEdge() {
    assertThat(storyText(REQUESTS + GRANT.formatted("P0") + GRANT.formatted("P1"), "order"))
        .containsSubsequence(
            "Why",
            "P1 receives an application message (APP) from P0.",
            "P0 is granted",
            "P1 is granted",
            "no chain of messages leads from P0's grant to P1's");
  }

  @Test
  void grantsInTheWrongOrderNeedNoEdgeBackInTime() {
    Story story =
        SampleHistories.story(REQUESTS + GRANT.formatted("P1") + GRANT.formatted("P0"), "order");
    assertThat(TextReport.story(story)).contains("P0 is granted the lock, but only now.");
    assertThat(new StoryView(story).mainView.explanation.missing).isNull();
  }

  @Test
  void holdsThatAreApartInTimeAreNotSaidToMeet() {
    String oneLogAfterTheOther =
        """
        {"process":"P0","type":"send","message":"m1","f":"HELLO","time":0}
        {"process":"P0","type":"invoke","f":"acquire","time":8}
        {"process":"P0","type":"ok","f":"acquire","time":9}
        {"process":"P1","type":"receive","message":"m1","time":1}
        {"process":"P1","type":"invoke","f":"acquire","time":2}
        {"process":"P1","type":"ok","f":"acquire","time":3}
        {"process":"P1","type":"invoke","f":"release","time":4}
        """;
    assertThat(storyText(oneLogAfterTheOther, "exclusion"))
        .contains("no chain of messages leads from P1's release to P0's grant")
        .doesNotContain("Both hold it at once");
  }

  @Test
  void aStampThatWentBackwardsIsToldWithItsLateCall() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"stamp","time":0}
        {"process":"P0","type":"ok","f":"stamp","value":7,"time":1}
        {"process":"P1","type":"invoke","f":"stamp","time":2}
        {"process":"P1","type":"send","message":"m1","f":"ASK","time":2}
        {"process":"P1","type":"ok","f":"stamp","value":3,"time":4}
        """;
    assertThat(storyText(history, "stamp-order"))
        .containsSubsequence(
            "Why",
            "2. P0 asks for a stamp and is given 7.",
            "3. P1 asks for a stamp.",
            "4. P1 is given the stamp 3.",
            "The rule: A global clock's stamps");
  }

  @Test
  void aLongWaitIsNotSaidToHaveUsedUpTheLease() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"acquire","time":0}
        {"process":"P0","type":"ok","f":"acquire","lease":1000,"time":10}
        {"process":"P1","type":"invoke","f":"acquire","time":20}
        {"process":"P1","type":"ok","f":"acquire","lease":1000,"time":1500}
        {"process":"P1","type":"invoke","f":"release","time":1600}
        {"process":"P0","type":"invoke","f":"release","time":3000}
        {"process":"P0","type":"fail","f":"release","error":"not held","time":3001}
        """;
    assertThat(storyText(history, "within-lease"))
        .contains("P0's lease had run out", "P1 had waited longer than its lease")
        .contains("P0 releases the lock, but the call fails: not held.")
        .doesNotContain("P1's lease");
    assertThat(HtmlReport.story(SampleHistories.story(history, "within-lease")))
        .contains("lease may end");
  }

  @Test
  void aLeaseWhoseCallHasNoTimeIsNotSaidToHaveEnded() {
    String history =
        """
        {"process":"P0","type":"invoke","f":"acquire","time":0}
        {"process":"P0","type":"ok","f":"acquire","lease":1000,"time":10}
        {"process":"P0","type":"invoke","f":"release","time":2000}
        """;
    assertThat(storyText(history, "exclusion")).contains("lease runs out");
    assertThat(storyText(history.replace(",\"time\":0", ""), "exclusion"))
        .doesNotContain("lease runs out", "as long as its lease");
  }

  @Test
  void ofManyFaultsOneThatStruckTheWitnessIsNamed() {
    String pause = "{\"fault\":\"pause\",\"targets\":[\"%s\"]}\n";
    String history =
        pause.formatted("P1")
            + pause.formatted("P1").replace("pause", "delay")
            + pause.formatted("P8")
            + SampleHistories.RACE;
    assertThat(storyText(history, "exclusion"))
        .contains("after 3 faults (pause and delay), among them that pause struck P1.");
  }

  @Test
  void anErrorThatAClientLogsIsTold() {
    String error =
        "{\"process\":\"P1\",\"type\":\"local\",\"f\":\"error\",\"error\":\"READONLY\"}\n";
    assertThat(storyText(error + SampleHistories.RACE, "exclusion"))
        .contains("\"error\": READONLY");
  }

  @Test
  void aFaultAfterTheViolationIsNotCited() {
    String history =
        SampleHistories.REORDER.replace(
            "{\"end\"", "{\"process\":\"P2\",\"type\":\"crash\",\"time\":4000000}\n{\"end\"");
    assertThat(new StoryView(SampleHistories.story(history, "exclusion")).mainView.faultSteps())
        .containsExactly(6);
  }

  @Test
  void anAssumptionThatFailsWithNoFaultIsNoParadox() {
    RunDescription description =
        new RunDescription(
            "",
            Map.of(),
            Expectation.NOT_PROMISED,
            List.of("all is well"),
            null,
            Map.of(),
            null,
            null,
            null);
    Story story =
        new Story(
            SampleHistories.story(SampleHistories.RACE, "exclusion").result(),
            "exclusion",
            description);
    assertThat(TextReport.story(story))
        .contains("in a run with no fault; the protocol merely assumes that all is well.");
  }

  @Test
  void aPropertyHoldsOnlyInTheHistoryThatWasJudged() {
    RunDescription description =
        new RunDescription(
            "",
            Map.of("Searched", "3 runs"),
            Expectation.UNSTATED,
            List.of(),
            null,
            Map.of(),
            null,
            null,
            null);
    Story story =
        new Story(Checker.check(SampleHistories.stall(true), "fencing"), "fencing", description);
    assertThat(HtmlReport.story(story))
        .containsSubsequence("Fencing holds in this history", "3 runs", "What happened");
  }
}
