package dev.beforehand.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Lamport's mutex against the answers of an independent exhaustive search. The reports are kept.
 */
class KnownAnswersTest {
  private static final List<String> PROPERTIES =
      List.of("clock-condition", "exclusion", "order", "progress");

  @ParameterizedTest
  @CsvSource({
    "none,",
    "delay,",
    "pause,",
    "partition,",
    "skew,",
    "reorder, exclusion order progress",
    "loss, exclusion order progress",
    "duplicate, exclusion order progress",
    "crash, progress",
    "restart, clock-condition exclusion order progress"
  })
  void theDefaultSearchFindsEveryCell(String fault, String violated) {
    Experiment experiment = Beforehand.test("lamport").faults(fault);
    Report report = experiment.run();
    List<Outcome> outcomes = new ArrayList<>(List.of(report.outcome()));
    for (long seed : List.of(1_000_000L, -77_777L)) {
      // Finding nothing takes the whole budget, and the first seed has already spent that.
      outcomes.add(
          experiment
              .seed(seed)
              .runs(violated == null ? 300 : Experiment.DEFAULT_RUNS)
              .shrink(false)
              .search());
    }
    for (Outcome outcome : outcomes) {
      assertThat(outcome.findings()).containsOnlyKeys(PROPERTIES);
      for (String property : PROPERTIES) {
        boolean fails = violated != null && violated.contains(property);
        assertThat(outcome.verdict(property))
            .as(property)
            .isEqualTo(fails ? Verdict.VIOLATED : Verdict.HOLDS);
      }
      assertThat(outcome.hasUnexpectedFailure()).isFalse();
    }
    for (Report.FailureFiles told : report.files()) {
      assertThat(report.index()).content(UTF_8).contains(told.page().getFileName().toString());
      assertThat(told.page()).isNotEmptyFile();
    }
  }

  @Test
  void underDelayAndCrashOnlyProgressIsLostAndTheCrashIsBlamed() {
    Report report = Beforehand.test("lamport").faults("delay", "crash").runs(500).run();
    assertThat(report.verdict("clock-condition")).isEqualTo(Verdict.HOLDS);
    assertThat(report.verdict("exclusion")).isEqualTo(Verdict.HOLDS);
    assertThat(report.outcome().failures())
        .extracting(Failure::property)
        .containsExactly("progress");
  }

  @Test
  void theBlameAlwaysFallsOnTheProcessThatCrashed() {
    int blamed = 0;
    for (long seed = 0; seed < 300; seed++) {
      Scenario scenario =
          new ScenarioGenerator(4, 2, Set.of(FaultKind.DELAY, FaultKind.CRASH), 1).generate(seed);
      History history =
          new Simulator(new StepFunction(new LamportMutex(), new LamportClock(), 4))
              .run(scenario, Header.NONE)
              .history();
      for (Violation violation : Checker.check(history, "progress").violations()) {
        Fault crash =
            scenario.plan().stream()
                .filter(fault -> fault.kind() == FaultKind.CRASH)
                .findAny()
                .orElseThrow();
        Witness.Wait wait = ((Witness.Waiting) violation.witness()).waits().get(0);
        assertThat(wait.waitsFor()).isEqualTo("P" + crash.process());
        assertThat(wait.fault().kind()).isEqualTo("crash");
        assertThat(violation.summary()).contains(wait.waitsFor(), "crashed");
        blamed++;
      }
    }
    assertThat(blamed).isGreaterThan(200);
  }
}
