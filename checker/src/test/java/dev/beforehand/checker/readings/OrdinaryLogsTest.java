package dev.beforehand.checker.readings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.linear.models.Models;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.json.JsonHistoryWriter;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs without a header, whose steps are a process, an operation that ended in ok, and a text. */
class OrdinaryLogsTest {
  @ParameterizedTest
  @CsvSource({
    "UNKNOWN, A acquire got the lock; B acquire lock is busy; B release done; A release done",
    "UNKNOWN, A acquire got it in 3 ms; B acquire busy for 9 ms; B release done; A release done; C acquire got it in 5 ms; C release done",
    "UNKNOWN, A acquire got; B acquire busy; C acquire late; C release done; B release done; A release done",
    "VIOLATED, A acquire A got the lock.; B acquire B got the lock.; B release done; A release done"
  })
  void aPhraseMayBeTheOutcome(Verdict expected, String steps) {
    assertThat(Checker.check(log(steps, "note", "")).verdict()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "UNKNOWN, A acquire true; B release false; B acquire true",
    "UNKNOWN, A acquire true; A release true; B acquire true; B release true; B release false",
    "UNKNOWN, A acquire got; A release freed; B release not the owner",
    "VIOLATED, A acquire true; A release true; B release true",
    "HOLDS, A acquire true; B release true; B acquire true"
  })
  void aReleaseMayHaveBeenRefused(Verdict expected, String steps) {
    Analysis analysis = new Analysis(log(steps, "note", ""));
    Linearizable mutex = new Linearizable().model(Models.named("mutex"));
    assertThat(Checker.check(analysis, List.of(mutex)).verdict()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "UNKNOWN, A acquire 10:00:00Z; B acquire 10:00:04Z; A release 10:00:05Z",
    "UNKNOWN, A acquire 10:00Z; B acquire 10:04Z; A release 10:05Z",
    "VIOLATED, A acquire 10:00:00Z; B acquire 10:00:03Z; A release 10:00:05Z",
    "VIOLATED, A acquire 10:00:00.000Z; B acquire 10:00:04.000Z; A release 10:00:05.000Z"
  })
  void aLineAfterAReleaseMayFallInTheNextStepOfItsClock(Verdict expected, String steps) {
    assertVerdictAlsoOfACopy(log(steps, "time", "2026-03-02T"), expected);
  }

  @ParameterizedTest
  @CsvSource({
    "UNKNOWN, 2026-11-01T, A acquire 01:10:00; A release 01:50:00; B acquire 01:20:00; B release 01:30:00",
    "UNKNOWN, 2026-10-25T, A acquire 02:50:00; B acquire 02:05:00; B release 02:10:00; A release 03:00:00",
    "VIOLATED, 2026-11-02T, A acquire 01:10:00; A release 01:50:00; B acquire 01:20:00; B release 01:30:00",
    "VIOLATED, 2026-11-01T, A acquire 01:10:00Z; A release 01:50:00Z; B acquire 01:20:00Z; B release 01:30:00Z",
    "VIOLATED, 2026-11-01T, A acquire 01:10:00; B acquire 01:20:00; B release 01:30:00; A release 01:50:00"
  })
  void localTimesInAnHourThatRepeatsGiveNoOrder(Verdict expected, String day, String steps) {
    assertVerdictAlsoOfACopy(log(steps, "time", day), expected);
  }

  private static void assertVerdictAlsoOfACopy(History history, Verdict expected) {
    History copy = JsonReader.parse(JsonHistoryWriter.toString(history));
    assertThat(Checker.check(history).verdict()).isEqualTo(expected);
    assertThat(Checker.check(copy).verdict()).isEqualTo(expected);
  }

  private static History log(String steps, String field, String prefix) {
    StringBuilder log = new StringBuilder();
    for (String step : steps.split("; ", -1)) {
      String[] words = step.split(" ", 3);
      log.append(
          "{'process':'%s','type':'ok','f':'%s','%s':'%s'}\n"
              .formatted(words[0], words[1], field, prefix + words[2]));
    }
    return JsonReader.parse(log.toString().replace('\'', '"'));
  }
}
