package dev.beforehand.harness.explore;

import static dev.beforehand.harness.explore.Explorations.firstModel;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Mutants;
import dev.beforehand.harness.Mutants.Mutant;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.SavedSchedules;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Known state counts and verdicts. Those tagged {@code proof} take millions of states. */
class ProofsTest {
  private static final List<String> PROPERTIES =
      List.of("clock-condition", "exclusion", "order", "progress");

  private static Outcome explore(Experiment experiment, int nodes, int requests) {
    return experiment
        .nodes(nodes)
        .requests(requests)
        .reportTo(null)
        .explore(firstModel())
        .outcome();
  }

  /** The counts are those of TLC and SPIN. */
  @ParameterizedTest
  @CsvSource({"2, 4, 401", "2, 6, 1043", "3, 3, 10209", "3, 4, 70472"})
  void theTlaVariantHasItsKnownStates(int nodes, int maxClock, long states) {
    for (int threads = 1; threads <= 2; threads++) {
      Experiment tla = Beforehand.test("lamport-tla").nodes(nodes).set("maxClock", maxClock);
      Outcome outcome =
          tla.threads(threads).reportTo(null).explore(firstModel()).assertHolds().outcome();
      assertThat(outcome.stats()).containsEntry("states", states);
    }
  }

  @Test
  @Tag("proof")
  void theLargerTlaVariantsHaveTheirKnownStates() {
    theTlaVariantHasItsKnownStates(3, 6, 724_274);
    theTlaVariantHasItsKnownStates(3, 10, 6_859_761);
  }

  @ParameterizedTest
  @CsvSource({
    "none, ''",
    "delay, ''",
    "pause, ''",
    "partition, ''",
    "skew, ''",
    "reorder, exclusion progress",
    "loss, exclusion progress",
    "duplicate, exclusion progress",
    "crash, progress",
    "restart, clock-condition exclusion order progress"
  })
  void lamportWithTwoProcesses(String fault, String lost) {
    requireLost(explore(Beforehand.test("lamport").faults(fault), 2, 2), lost);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "none, ''",
    "loss, exclusion order progress",
    "crash, progress",
    "restart, clock-condition exclusion order progress"
  })
  void lamportWithThreeProcesses(String fault, String lost) {
    requireLost(explore(Beforehand.test("lamport").faults(fault), 3, 1), lost);
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({"reorder", "duplicate"})
  void oneFaultBreaksOrderWithThreeProcesses(String fault) {
    Experiment order = Beforehand.test("lamport").faults(fault).properties("order");
    assertThat(explore(order, 3, 1).verdict()).isEqualTo(Verdict.VIOLATED);
  }

  private static void requireLost(Outcome outcome, String lost) {
    for (String property : PROPERTIES) {
      assertThat(outcome.verdict(property))
          .as(property)
          .isEqualTo(lost.contains(property) ? Verdict.VIOLATED : Verdict.HOLDS);
    }
    assertThat(outcome.hasUnexpectedFailure()).isFalse();
  }

  @ParameterizedTest
  @MethodSource(Mutants.HARMFUL)
  void aHarmfulMutantIsCaught(Mutant mutant, String property) {
    Experiment experiment = mutant.experiment().properties(property);
    if (explore(experiment, 2, 2).verdict() != Verdict.VIOLATED) {
      assertThat(explore(experiment, 3, 1).verdict()).isEqualTo(Verdict.VIOLATED);
    }
  }

  @ParameterizedTest
  @MethodSource(Mutants.HARMLESS)
  void aHarmlessMutantIsProvedWithTwoProcesses(Mutant mutant) {
    requireLost(explore(mutant.experiment(), 2, 2), "");
  }

  @Tag("proof")
  @ParameterizedTest
  @MethodSource(Mutants.HARMLESS)
  void aHarmlessMutantIsProvedWithThreeProcesses(Mutant mutant) {
    requireLost(explore(mutant.experiment(), 3, 1), "");
  }

  static Stream<Arguments> failing() {
    Stream<Arguments> builtIn =
        Stream.of(
                "lamport reorder",
                "lamport loss",
                "lamport duplicate",
                "lamport crash",
                "lamport restart",
                "ricart-agrawala loss",
                "ricart-agrawala restart",
                "central crash",
                "central restart")
            .map(cell -> cell.split(" "))
            .map(cell -> Arguments.of(cell[0], cell[1], Beforehand.test(cell[0])));
    return Stream.concat(
        builtIn,
        Mutants.all().stream()
            .filter(one -> !one.breaks().isEmpty())
            .map(one -> Arguments.of(one.name(), "none", one.experiment())));
  }

  /** The other way round needs no test: the simulator replays each counterexample. */
  @ParameterizedTest(name = "{0} under {1}")
  @MethodSource("failing")
  void whatTheSimulatorFindsIsFoundWithinItsBounds(
      String name, String fault, Experiment experiment) {
    experiment.nodes(2).requests(2).faults(fault).runs(200).reportTo(null);
    List<Failure> failures = experiment.search().failures();
    assertThat(failures).as(name).isNotEmpty();
    for (Failure failure : failures) {
      List<Move> moves = SavedSchedules.of(failure).moves();
      long chatter =
          moves.stream()
              .filter(move -> List.of(Kind.TELL, Kind.LOCAL).contains(move.kind()))
              .count();
      Exploration bounds =
          firstModel()
              .maxFaults(Math.max(1, failure.history().faults().size()))
              .appMessages((int) chatter);
      String property = failure.property();
      Outcome explored =
          experiment.properties(property).explore(bounds).assertViolates(property).outcome();
      assertThat(SavedSchedules.of(explored.failures().get(0)).moves())
          .hasSizeLessThanOrEqualTo(moves.size());
    }
  }
}
