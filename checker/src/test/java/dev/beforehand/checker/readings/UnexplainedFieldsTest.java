package dev.beforehand.checker.readings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.FieldMapping;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.HistoryOrigin;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs of a lock in which a field of each call names a thread or an owner, and processes crash. */
class UnexplainedFieldsTest {
  /**
   * Each step is a process and a crash or restart, or else a process, a call, its owner and its
   * lock. The call {@code wait} is an acquire that is not answered.
   */
  @ParameterizedTest
  @CsvSource({
    "HOLDS, A acquire 1 x; A crash; B acquire 2 x; B release 2 x",
    "HOLDS, A acquire 1 x; A restart; A acquire 2 x; A release 2 x; B acquire 3 x",
    "HOLDS, A acquire 1 x; A acquire 2 y; A crash; B acquire 3 x; B acquire 4 y",
    "HOLDS, A acquire 1 x; A wait 2 y; A crash; B acquire 3 x; A restart; A acquire 2 y",
    "UNKNOWN, A acquire 1 x; A acquire 2 x; A crash; B acquire 3 x",
    "UNKNOWN, A acquire 1 x; C acquire 3 y; C crash; A acquire 2 x",
    "VIOLATED, A acquire 1 x; B acquire 2 x; A crash"
  })
  void aCrashEndsTheHoldsOfAllOwnersInItsProcess(Verdict expected, String steps) {
    for (String field : List.of("thread", "process.pid")) {
      for (String order : List.of("time", "index", "file")) {
        Finding finding = Checker.check(log(steps, field, order)).findings().get("exclusion");

        assertThat(finding.verdict()).as("%s by %s: %s", field, order, finding).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "UNKNOWN, A/t acquire 1 x; A crash; B/t acquire 1 x",
    "UNKNOWN, A/t acquire 1 x; B/t acquire 1 x; A/main restart",
    "VIOLATED, A/main restart; A/t acquire 1 x; B/t acquire 1 x",
    "VIOLATED, A/t acquire 1 x; C/main restart; B/t acquire 1 x",
    "VIOLATED, A/t acquire 1 x; B/t acquire 1 x; A/t release 1 x; A crash"
  })
  void aHostThatWentDownMayHaveEndedTheHoldsOfItsThreads(Verdict expected, String steps) {
    for (String order : List.of("time", "file")) {
      HistoryBuilder history = History.builder();
      HistoryOrigin.noteMapping(history, FieldMapping.NONE.field("process", "host", "thread"));
      log(steps, "level", order).events().forEach(history::add);
      Finding finding = Checker.check(history.build()).findings().get("exclusion");

      assertThat(finding.verdict()).as("by %s: %s", order, finding).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"UNKNOWN, node", "UNKNOWN, created", "VIOLATED, host"})
  void onlyANameThatCannotBeALockOrAnOutcomeIsExempt(Verdict expected, String field) {
    History history = log("A acquire yes x; B acquire no x; A release yes x", field, "time");

    assertThat(Checker.check(history).findings().get("exclusion").verdict()).isEqualTo(expected);
  }

  private static History log(String steps, String field, String order) {
    List<Event.Builder> events = new ArrayList<>();
    for (String step : steps.split("; ", -1)) {
      String[] words = step.split(" ", -1);
      if (words.length == 2) {
        events.add(Event.of(words[0], EventType.named(words[1]).orElseThrow()));
        continue;
      }
      boolean waits = words[1].equals("wait");
      for (EventType type :
          waits ? List.of(EventType.INVOKE) : List.of(EventType.INVOKE, EventType.OK)) {
        events.add(
            Event.of(words[0], type)
                .f(waits ? Event.ACQUIRE : words[1])
                .key(words[3])
                .extra(field, words[2]));
      }
    }
    HistoryBuilder history = History.builder();
    for (Event.Builder event : events) {
      long place = history.size();
      history.add(
          event
              .time(order.equals("time") ? place : null)
              .index(order.equals("index") ? place : null)
              .build());
    }
    return history.build();
  }
}
