package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.fit.FittedScenarios;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.CentralLock;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Bounded skew, partitions that drop, and the mix of all faults. */
class FaultMixTest {
  private static Experiment commitWait() {
    return Beforehand.test(CommitWait.class).faults("skew").runs(500).shrink(false).reportTo(null);
  }

  @Test
  void commitWaitHoldsWithinItsBoundAndAShortWaitDoesNot() {
    assertThat(commitWait().assertHolds().outcome().conditions().setup())
        .contains("clocks off by up to 8 ms");
    assertThat(commitWait().set("hasty", true).search().hasUnexpectedFailure()).isTrue();
  }

  @Test
  void pastTheBoundAViolationIsExpected() {
    Outcome outcome = commitWait().maxClockError(CommitWait.ERROR.multipliedBy(2)).search();

    assertThat(outcome.failure("stamp-order").orElseThrow().excuses())
        .containsExactly("no clock is off by more than 8 ms");
  }

  @Test
  void allIsWhatTheProtocolClaimsForTheJudgedProperties() {
    Experiment lamport = Beforehand.test("lamport").faults("all").runs(60);

    Outcome outcome = lamport.search();
    assertThat(outcome.conditions().faults()).isEqualTo("delay,pause,partition,skew");
    assertThat(outcome.verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(lamport.properties("exclusion").search().conditions().faults())
        .isEqualTo("delay,pause,partition,skew,crash");
    assertThat(lamport.faults("ALL", "loss").runs(1).shrink(false).search().conditions().faults())
        .contains("pause", "loss");
  }

  @Test
  void onlyAFaultThatWasNamedMustTakeEffect() {
    Experiment oneRun = commitWait().requests(1).runs(1);
    String[] each = FaultKind.label(FaultKind.simulated()).split(",", -1);

    assertThat(oneRun.faults("all").search().verdict("progress")).isEqualTo(Verdict.HOLDS);
    assertThat(oneRun.faults(each).search().verdict("progress")).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void onlyWithLossDoSomeSplitsDropAllThatCrossesThem() {
    assertThat(splits(FaultKind.PARTITION))
        .extracting(Fault::kind)
        .containsOnly(FaultKind.PARTITION);
    assertThat(splits(FaultKind.PARTITION, FaultKind.LOSS))
        .anyMatch(split -> split.kind() == FaultKind.PARTITION)
        .anyMatch(split -> split.kind() == FaultKind.LOSS && split.rate() == 1 && split.bothWays());
  }

  private static List<Fault> splits(FaultKind... kinds) {
    FittedScenarios scenarios =
        new FittedScenarios(
            new StepFunction(new CentralLock(), new LamportClock(), 4),
            Header.NONE,
            new FittedScenarios.Bounds(
                new ScenarioGenerator(4, 1, Set.of(kinds), 1), false, null, true));
    return LongStream.range(0, 40)
        .mapToObj(scenarios::generate)
        .flatMap(scenario -> scenario.plan().stream())
        .filter(fault -> !fault.group().isEmpty())
        .toList();
  }
}
