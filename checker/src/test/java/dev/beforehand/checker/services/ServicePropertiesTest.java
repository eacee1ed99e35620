package dev.beforehand.checker.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.util.Durations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServicePropertiesTest {
  private static final List<String> STEPS =
      List.of(Event.STAND, Event.ELECTED, Event.STEP_DOWN, Event.WITHDRAW, "crash");

  /** Each step is a process and an event, such as "A elected". They are a second apart. */
  private static Finding judge(String property, Ending ending, String... steps) {
    HistoryBuilder history = History.builder();
    for (int i = 0; i < steps.length; i++) {
      String[] words = steps[i].split(" ", -1);
      Event.Builder event =
          words[1].equals("crash")
              ? Event.of(words[0], EventType.CRASH)
              : Event.of(words[0], EventType.LOCAL).f(words[1]);
      history.add(event.time(i * Durations.SECOND).build());
    }
    return Checker.check(history.end(ending).build(), property).findings().get(property);
  }

  @Test
  void theLongestOverlapIsTold() {
    Finding finding =
        judge(
            "single-leader",
            Ending.SETTLED,
            "A elected",
            "B elected",
            "B step-down",
            "C elected",
            "B stand",
            "A withdraw",
            "C withdraw");
    assertThat(finding.summary())
        .isEqualTo("two leaders at once: C was elected while A still led, and both led for 2 s");
    assertThat(finding.count()).isEqualTo(2);
  }

  @net.jqwik.api.Property(tries = 300, seed = "1")
  void oneLeaderAgreesWithCountingTheLeadersAfterEachEvent(
      @ForAll @Size(max = 12) List<@IntRange(max = 14) Integer> choices) {
    List<String> steps = new ArrayList<>(List.of("P0 elected"));
    Set<String> leaders = new HashSet<>(Set.of("P0"));
    Set<String> crashed = new HashSet<>();
    boolean two = false;
    for (int choice : choices) {
      String process = "P" + choice / STEPS.size();
      String step = STEPS.get(choice % STEPS.size());
      if (crashed.contains(process)) {
        continue;
      }
      steps.add(process + " " + step);
      if (step.equals(Event.ELECTED)) {
        leaders.add(process);
      } else if (!step.equals(Event.STAND)) {
        leaders.remove(process);
      }
      if (step.equals("crash")) {
        crashed.add(process);
      }
      two |= leaders.size() > 1;
    }
    assertThat(judge("single-leader", Ending.SETTLED, steps.toArray(String[]::new)).verdict())
        .isEqualTo(two ? Verdict.VIOLATED : Verdict.HOLDS);
  }

  @Test
  void aCandidateWaitsInVainOnlyAfterThePatience() {
    String[] steps = {"A stand", "A elected", "A withdraw", "A stand"};
    assertThat(
            judge(
                    "eventual-leader",
                    Ending.gaveUp(12 * Durations.SECOND, 10 * Durations.SECOND),
                    steps)
                .verdict())
        .isEqualTo(Verdict.UNKNOWN);
    assertThat(
            judge(
                    "eventual-leader",
                    Ending.gaveUp(13 * Durations.SECOND, 10 * Durations.SECOND),
                    steps)
                .summary())
        .endsWith("after it had stopped and started again");
    assertThat(
            judge("eventual-leader", Ending.SETTLED, "A stand", "B stand", "A elected").verdict())
        .isEqualTo(Verdict.HOLDS);
    assertThat(
            judge("eventual-leader", Ending.SETTLED, "A stand", "B stand", "A elected", "A crash")
                .verdict())
        .isEqualTo(Verdict.VIOLATED);
  }

  /** With no fault, the call returns 1 and takes the state from 0 to 1. */
  @ParameterizedTest
  @CsvSource({
    "OK, 1, 1, HOLDS",
    "OK, 2, 2, VIOLATED",
    "OK, 0, 1, VIOLATED",
    "OK, 1, 0, VIOLATED",
    "OK, 1, 2, VIOLATED",
    "INFO, 0, 0, HOLDS",
    "INFO, 0, 1, HOLDS",
    "INFO, 0, 2, VIOLATED",
    "FAIL, 0, 0, HOLDS",
    "FAIL, 0, 1, VIOLATED"
  })
  void aCallIsComparedWithTheUncutOne(EventType outcome, long result, long state, Verdict verdict) {
    List<Event> events = new ArrayList<>();
    call(events, Event.READ, Event.REFERENCE, EventType.OK, 0);
    call(events, Event.OPERATION, Event.REFERENCE, EventType.OK, 1);
    call(events, Event.READ, Event.REFERENCE, EventType.OK, 1);
    call(events, Event.OPERATION, Event.TARGET, outcome, result);
    assertThat(Checker.check(History.of(events), "same-as-uncut").verdict())
        .isEqualTo(Verdict.UNKNOWN);
    call(events, Event.READ, Event.TARGET, EventType.OK, state);
    assertThat(Checker.check(History.of(events), "same-as-uncut").verdict()).isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({", UNKNOWN", "1, HOLDS"})
  void aCallWithNoEffectToSeeHasOnlyItsResultToCompare(Long result, Verdict verdict) {
    List<Event> events = new ArrayList<>();
    for (String key : List.of(Event.REFERENCE, Event.TARGET)) {
      call(events, Event.READ, key, EventType.OK, 0);
      events.add(Event.of("A", EventType.INVOKE).f(Event.OPERATION).key(key).build());
      events.add(Event.of("A", EventType.OK).f(Event.OPERATION).key(key).value(result).build());
      call(events, Event.READ, key, EventType.OK, 0);
    }
    assertThat(Checker.check(History.of(events), "same-as-uncut").verdict()).isEqualTo(verdict);
  }

  private static void call(
      List<Event> events, String f, String key, EventType outcome, long result) {
    events.add(Event.of("A", EventType.INVOKE).f(f).key(key).build());
    events.add(
        Event.of("A", outcome)
            .f(f)
            .key(key)
            .value(outcome == EventType.OK ? result : null)
            .build());
  }
}
