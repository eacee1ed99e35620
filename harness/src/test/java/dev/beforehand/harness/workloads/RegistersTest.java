package dev.beforehand.harness.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.explore.Exploration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The known answers of the two built-in registers, and the bugs that can be planted in them. */
class RegistersTest {
  // A story has a line for every event or two.
  private static final int EVENTS_ON_A_SCREEN = 30;

  private static Experiment test(String protocol) {
    return Beforehand.test(protocol).reportTo(null);
  }

  @ParameterizedTest
  @CsvSource({
    "state-machine, delay pause, HOLDS, HOLDS",
    "state-machine, crash, HOLDS, VIOLATED",
    "state-machine, reorder, VIOLATED, HOLDS",
    "abd, crash loss reorder duplicate, HOLDS, HOLDS",
    "abd, restart delay, HOLDS, HOLDS"
  })
  void aSearchGivesTheKnownAnswer(
      String protocol, String faults, Verdict linearizable, Verdict progress) {
    Outcome outcome =
        test(protocol).set("keys", 2).faults(faults.split(" ")).runs(100).shrink(false).search();
    assertThat(outcome.verdict("linearizable")).isEqualTo(linearizable);
    assertThat(outcome.verdict("progress")).isEqualTo(progress);
    assertThat(outcome.hasUnexpectedFailure()).isFalse();
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "state-machine, delay pause, HOLDS, HOLDS",
    "state-machine, crash, HOLDS, VIOLATED",
    "state-machine, reorder, VIOLATED, HOLDS",
    "abd, none, HOLDS, HOLDS"
  })
  void exploringGivesTheKnownAnswer(
      String protocol, String faults, Verdict linearizable, Verdict progress) {
    Report report =
        test(protocol)
            .faults(faults.split(" "))
            .runs(1)
            .explore(new Exploration().budget(2_000_000));
    assertThat(report.verdict("linearizable")).isEqualTo(linearizable);
    assertThat(report.verdict("progress")).isEqualTo(progress);
  }

  @Test
  void onlyServersCountTowardsAMajority() {
    Experiment abd = test("abd").set("clients", 2).faults("crash").runs(60).shrink(false);
    abd.assertHolds();
    Report report = abd.crashes(2).assertViolates("progress");
    assertThat(report.outcome().hasUnexpectedFailure()).isFalse();
    assertThat(report.outcome().conditions().setup()).startsWith("3 servers, 2 clients");
  }

  @Test
  void aSearchFindsLocalReads() {
    assertShortAndReplayable(test("state-machine").set("localReads", true), false);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "abd, writeBack, false, false",
    "abd, writeBack, false, true",
    "state-machine, localReads, true, true"
  })
  void aPlantedBugIsFoundWithNoFault(String protocol, String name, String value, boolean explores) {
    assertShortAndReplayable(test(protocol).set(name, value), explores);
  }

  @Tag("proof")
  @ParameterizedTest
  @ValueSource(longs = {10_001, 20_001, 30_001, 40_001, 50_001})
  void aReadWithNoWriteBackIsFoundInAThirdOfTheDefaultRuns(long firstSeed) {
    test("abd")
        .set("writeBack", false)
        .seed(firstSeed)
        .runs(Experiment.DEFAULT_RUNS / 3)
        .shrink(false)
        .assertViolates("linearizable");
  }

  private static void assertShortAndReplayable(Experiment buggy, boolean explores) {
    buggy.properties("linearizable");
    Report report = explores ? buggy.runs(1).requests(1).explore() : buggy.run();
    Failure failure = report.outcome().failure("linearizable").orElseThrow();
    assertThat(failure.history().size()).isLessThanOrEqualTo(EVENTS_ON_A_SCREEN);
    buggy.replay(failure.replayFile().get()).assertViolates("linearizable");
  }
}
