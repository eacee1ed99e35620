package dev.beforehand.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.histories.History;
import dev.beforehand.reports.story.Story;
import org.junit.jupiter.api.Test;

class TextReportTest {
  @Test
  void aStaleReadIsToldWithTheMessageThatWasLateAndTheStateThatAnswered() {
    String history =
        """
        {"time":1,"process":"A","type":"invoke","f":"write","key":"x","value":2}
        {"time":2,"process":"A","type":"send","message":"m1","f":"SET","to":["B"],"value":{}}
        {"time":3,"process":"A","type":"ok","f":"write","key":"x"}
        {"time":4,"process":"C1","type":"invoke","f":"read","key":"x"}
        {"time":5,"process":"C1","type":"send","message":"m2","f":"GET","to":["B"]}
        {"time":6,"process":"B","type":"receive","message":"m2"}
        {"time":7,"process":"B","type":"send","message":"m3","f":"GOT","to":["C1"],"state":"empty"}
        {"time":8,"process":"C1","type":"receive","message":"m3"}
        {"time":9,"process":"C1","type":"ok","f":"read","key":"x","value":null}
        """;
    assertThat(TextReport.story(SampleHistories.story(history, "linearizable")))
        .contains(
            "A sends SET to B, which has not reached B when it answers.",
            "B answers before any chain of messages from A's write 2 has reached it.",
            "B sends GOT to C1, in the state: empty.",
            "C1 reads x → nil.");
  }

  @Test
  void tellsTheWholeStory() {
    assertThat(TextReport.story(SampleHistories.reorder()))
        .isEqualTo(
            """
            Exclusion is violated: P1 was granted the lock while P0 still held it, in a run where \
            P0's ACK overtook its REQUEST (reorder), though the protocol assumes that links keep \
            their order.
            Expected: the protocol makes no such promise under this fault.

               1. P1 asks for the lock and sends REQUEST to P0. (stamp 3)
                      queue [P1@3]
               2. P0 asks for the lock and sends REQUEST to P1. (stamp 2)
                      queue [P0@2]
               3. P0 receives REQUEST from P1. (stamp 4)
                      queue [P0@2] -> queue [P0@2, P1@3]
               4. P0 sends ACK to P1. (stamp 5)
            *  5. P0 is granted the lock.
               6. P1 receives ACK from P0. (stamp 6)
                    ! It has overtaken the earlier REQUEST.
            *  7. P1 is granted the lock.

            Why (the steps marked *):
               5. P0 is granted the lock.
               7. P1 is granted the lock.
              Both hold it at once: P0 has not released it.

            """);
  }

  @Test
  void tellsAChangeInThePartOfAStateThatIsCut() {
    String side = "x".repeat(500);
    String history =
        SampleHistories.REORDER
            .replace("queue [P0@2]", side + 1 + side)
            .replace("queue [P0@2, P1@3]", side + 2 + side);
    assertThat(TextReport.story(SampleHistories.story(history, "exclusion")))
        .contains("...xxxxxxxxxxxx1xxxxxxxxxxxx... -> ...xxxxxxxxxxxx2xxxxxxxxxxxx...");
  }

  @Test
  void namesTheMissingEdge() {
    assertThat(TextReport.story(SampleHistories.story(SampleHistories.RACE, "exclusion")))
        .contains("no chain of messages leads from P0's release to P1's grant")
        .doesNotContain("Both hold it at once");
  }

  @Test
  void followsTheChainThroughUnstampedEvents() {
    assertThat(TextReport.story(SampleHistories.story(SampleHistories.RELAY, "clock-condition")))
        .containsSubsequence(
            "Why",
            "1. P0 sends PING, stamped 7.",
            "2. P1 receives PING from P0.",
            "4. P2 receives PONG from P1, stamped 2.",
            "7 is not smaller than 2");
  }

  @Test
  void saysWhoWaitsForWhomAndNamesTheCrashOnce() {
    assertThat(TextReport.story(SampleHistories.story(SampleHistories.CRASH, "progress")))
        .startsWith(
            "Progress is violated: P1 waits for ever: it needs an answer from P0, which crashed.\n")
        .contains("! It is not received by P0, which crashed.", "P1 waits for P0:");
  }

  @Test
  void explainsAnOperationThatFitsNowhere() {
    assertThat(TextReport.story(SampleHistories.story(SampleHistories.STALE_READ, "linearizable")))
        .startsWith("Linearizability is violated: ")
        .contains("*  3. Process 2 reads → 1.", "If the register holds 2, ");
  }

  @Test
  void countsALeaseFromTheCallOfItsLastRenewal() {
    assertThat(
            TextReport.story(SampleHistories.story(SampleHistories.stall(false), "within-lease")))
        .contains("in a run where P0 stalled (pause)")
        .contains("[1.3000 s] P0's lease runs out", "P0's lease had run out 201 ms earlier.");
  }

  @Test
  void showsARefusedWriteWithTheTurnThatItCameFrom() {
    History history = SampleHistories.stall(true);
    Story story =
        new Story(Checker.check(history, "fencing"), null, SampleHistories.titled("fenced"));
    assertThat(TextReport.story(story))
        .containsSubsequence(
            "P0 is granted the lock after waiting",
            "Fault: P0 stalled.",
            "P0's lease runs out",
            "294 events left out.",
            "P1 writes 51 with token 51.",
            "P0 tries to write 1 with token 1, which is refused: stale token.");
  }

  @Test
  void makesControlCharactersVisible() {
    String history = SampleHistories.REORDER.replace("\"P1\"", "\"P\\u001b[2J\\n\\u202e\"");
    assertThat(TextReport.story(SampleHistories.story(history, "exclusion")))
        .contains("P\\u001b[2J\\n\\u202e is granted the lock")
        .matches("[\\n -~]*");
  }
}
