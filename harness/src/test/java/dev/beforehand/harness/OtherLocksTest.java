package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The locks that Lamport's is compared with, against their known answers. */
class OtherLocksTest {
  @ParameterizedTest
  @CsvSource({
    "ricart-agrawala, delay pause partition skew reorder duplicate,",
    "ricart-agrawala, loss, progress",
    "ricart-agrawala, crash, progress",
    "central, none, order",
    "central, duplicate, exclusion order progress",
    "lease, delay partition reorder duplicate restart,",
    "lease, crash loss,",
    "lamport, crash, progress"
  })
  void eachLosesWhatTheoryPredictsAndNoMore(String protocol, String faults, String lost) {
    Outcome outcome =
        Beforehand.test(protocol).faults(faults.split(" ", -1)).runs(300).shrink(false).search();
    outcome
        .findings()
        .forEach(
            (property, finding) ->
                assertThat(finding.verdict())
                    .as(property)
                    .isEqualTo(
                        lost != null && lost.contains(property)
                            ? Verdict.VIOLATED
                            : Verdict.HOLDS));
    assertThat(outcome.hasUnexpectedFailure()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"lamport, 9", "ricart-agrawala, 6", "central, 3"})
  void aGrantAmongFourCostsItsKnownNumberOfMessages(String protocol, int cost) {
    History history =
        Beforehand.test(protocol)
            .nodes(4)
            .requests(5)
            .properties("exclusion")
            .runs(1)
            .search()
            .history()
            .orElseThrow();
    long received =
        history.events().stream()
            .filter(
                event -> event.type() == EventType.RECEIVE && !event.f().equals(Event.APPLICATION))
            .count();
    int firstRelease = protocol.equals("lamport") ? 3 : 0;
    assertThat(received).isEqualTo(4 * 5 * cost + firstRelease);
  }

  @Test
  void theServerLosesOrderByLamportsOwnCounterexample() {
    History story =
        Beforehand.test("central").assertViolates("order").outcome().history().orElseThrow();
    assertThat(story.faults()).isEmpty();
    List<Event> requests = events(story, EventType.INVOKE, Event.ACQUIRE);
    String a = requests.get(0).process();
    String b = requests.get(1).process();
    // A requests and then tells B, whose request the server grants first.
    assertThat(events(story, EventType.SEND, Event.APPLICATION))
        .extracting(Event::process)
        .containsExactly(a);
    assertThat(events(story, EventType.RECEIVE, Event.APPLICATION))
        .extracting(Event::process)
        .containsExactly(b);
    assertThat(events(story, EventType.OK, Event.ACQUIRE).get(0).process()).isEqualTo(b);
  }

  private static List<Event> events(History history, EventType type, String f) {
    return history.events().stream()
        .filter(any -> any.type() == type && f.equals(any.f()))
        .toList();
  }
}
