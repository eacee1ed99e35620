package dev.beforehand.workloads.set;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.jepsen.EdnReader;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.workloads.ScriptedCalls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoLostElementTest {

  private static final String NAME = "no-lost-element";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a add 1; b read []; a final [1]; b final [1 1] | HOLDS | 1 element reached everyone, half within 1 ms
          a add 1; a add 2; b final [2]; a final #{1 2} | VIOLATED | the final read of b lacks the element 1, which a added
          a add 1; a add 2; b final nil | VIOLATED | lacks 2 elements, the first being the element 1
          a add 1; a add 2 info; b final [1] | HOLDS |
          a add 1 info; c read [1]; b final [] | VIOLATED | which a added and c read
          a add 1; b read [1 7]; b final [1] | VIOLATED | b read the element 7, which nobody added
          a add 1 fail; b final [1] | VIOLATED | its add by a had failed
          a add 1 fail; a add 1; b final [1] | HOLDS |
          a add 1; a read [1]; a final nil info; b final nil fail | UNKNOWN | no final read succeeded, of 2
          a add 1; a final [1]; b final nil info | HOLDS | 1 final read did not succeed
          a add 1 info; a final [] | UNKNOWN | no element was added
          a add 1 | UNKNOWN | there is no final read
          a add 1; a remove 1; a final [] | UNKNOWN | no rule for the operation "remove"
          a add 1; b read []; a read [1] | HOLDS |
          a add 1; a read [1]; b read [] | VIOLATED | the final read of b
          a add 1; a read [1]; a add 2 | HOLDS | 1 came too late
          a add 1; a read [1]; a add 2; a read nil info | UNKNOWN | no final read succeeded
          a add 1; silence; b read []; a read [1] | VIOLATED | the final read of b
          a add 1; silence; b read []; a read [1]; b read [1] | HOLDS |
          a add 1; silence; c read []; b read []; b read [1] | HOLDS |
          a add 1; silence; b read [1]; b read []; a read [1] | VIOLATED | the final read of b
          a add 1; b read []; silence; b read nil info | UNKNOWN | no final read succeeded
          a add 1; silence; b read []; a add 2; a read [1 2] | HOLDS |
          """)
  void knownAnswers(String script, Verdict verdict, String words) {
    Finding finding = ScriptedCalls.of(script).finding(NAME);
    assertThat(finding.verdict()).isEqualTo(verdict);
    assertThat(finding.summary()).contains(Objects.requireNonNullElse(words, ""));
  }

  @Test
  void aRunThatHasNotSettledLosesNothing() {
    ScriptedCalls script = ScriptedCalls.of("a add 1; b final []");
    script.builder.end(Ending.UNSETTLED);
    assertThat(script.finding(NAME).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void theFaultAtTheTimeOfTheAddIsNamed() {
    ScriptedCalls script = ScriptedCalls.of("a add 1; a add 2; b final [1]");
    long milli = Durations.MILLISECOND;
    script.builder.fault(new AppliedFault("delay", List.of(), null, 0L, milli, "all was slow"), 0);
    script.builder.fault(
        new AppliedFault("partition", List.of(), null, 2 * milli, 4 * milli, "b was cut off"), 2);
    assertThat(script.finding(NAME).summary())
        .endsWith("which a added; at that time b was cut off");
  }

  @Test
  void eachKeyIsASetApart() {
    List<Event> events = new ArrayList<>();
    for (String key : List.of("x", "y")) {
      events.add(Event.of("a", EventType.INVOKE).f("add").key(key).value(key).build());
      events.add(Event.of("a", EventType.OK).f("add").key(key).build());
      events.add(Event.of("a", EventType.INVOKE).f("read").key(key).extra("final?", true).build());
      events.add(Event.of("a", EventType.OK).f("read").key(key).value(List.of("x")).build());
    }
    assertThat(Checker.check(History.of(events), NAME).findings().get(NAME).summary())
        .isEqualTo("under the key \"y\", a read the element \"x\", which nobody added");
  }

  @Test
  void aKeyWithNoFinalReadIsNeitherAccusedNorPassed() {
    List<Event> events = new ArrayList<>();
    for (String key : List.of("x", "y")) {
      boolean isFinal = key.equals("x");
      events.add(Event.of("a", EventType.INVOKE).f("add").key(key).value(1L).build());
      events.add(Event.of("a", EventType.OK).f("add").key(key).build());
      events.add(
          Event.of("b", EventType.INVOKE).f("read").key(key).extra("final?", isFinal).build());
      events.add(
          Event.of("b", EventType.OK)
              .f("read")
              .key(key)
              .value(isFinal ? List.of(1L) : List.of())
              .build());
    }
    for (List<Event> some : List.of(events, events.subList(0, 6))) {
      Finding finding = Checker.check(History.of(some), NAME).findings().get(NAME);
      assertThat(finding.verdict()).isEqualTo(Verdict.UNKNOWN);
      assertThat(finding.summary()).startsWith("under the key \"y\", there is no final read");
    }
  }

  @Test
  void independentKeysAreNotTakenForElements() {
    History history =
        History.of(
            List.of(
                Event.of("a", EventType.INVOKE).f("add").value(EdnReader.value("[7 1]")).build(),
                Event.of("a", EventType.OK).f("add").build(),
                Event.of("a", EventType.INVOKE).f("read").value(EdnReader.value("[7 nil]")).build(),
                Event.of("a", EventType.OK).f("read").value(EdnReader.value("[7 #{1}]")).build()));
    assertThatThrownBy(() -> Checker.check(history, NAME))
        .isInstanceOf(InputException.class)
        .hasMessageEndingWith("give --independent");
  }

  @Test
  void aReadOfNoListIsBadInput() {
    assertThatThrownBy(() -> ScriptedCalls.of("a add 1; a read 1").finding(NAME))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("history:4: ");
  }

  @Property(tries = 300, seed = "1")
  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  void agreesWithLookingForEachElementInEachRead(@ForAll long seed) {
    Random random = new Random(seed);
    ScriptedCalls script = new ScriptedCalls();
    List<Long> added = new ArrayList<>();
    for (int step = 0; step < 10; step++) {
      if (step == 8) {
        script.endAll();
      }
      String process = "p" + (step < 8 ? random.nextInt(3) : step);
      if (step < 8 && random.nextBoolean()) {
        EventType outcome = ScriptedCalls.anyOutcome(random);
        script.begin(process, "add", (long) step, outcome);
        if (outcome != EventType.FAIL || random.nextInt(4) == 0) {
          added.add((long) step);
        }
      } else {
        List<Long> shown = added.stream().filter(any -> random.nextInt(8) > 0).toList();
        script.begin(process, step < 8 ? "read" : "final", shown, ScriptedCalls.anyOutcome(random));
      }
    }
    script.endAll();
    boolean violated = false;
    for (ScriptedCalls.Made read : script.calls) {
      for (ScriptedCalls.Made other :
          read.isOk("read") ? script.calls : List.<ScriptedCalls.Made>of()) {
        List<?> values =
            other.isOk("read") ? other.list() : Collections.singletonList(other.value());
        violated |=
            other.f().equals("add")
                && other.outcome() == EventType.FAIL
                && read.list().contains(other.value());
        violated |=
            read.isFinal()
                && other.outcome() == EventType.OK
                && other.ended() < read.began()
                && !read.list().containsAll(values);
      }
    }
    script.assertViolated(NAME, violated);
  }
}
