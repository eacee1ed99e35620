package dev.beforehand.harness.explore;

import static dev.beforehand.harness.explore.Explorations.firstScope;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The model checker on the mutants, and against the simulator's search. Those tagged {@code proof}
 * take millions of states.
 */
class ExploredMutantsTest {
  private static Outcome explore(Experiment experiment, int nodes, int requests) {
    return experiment
        .nodes(nodes)
        .requests(requests)
        .reportTo(null)
        .explore(firstScope())
        .outcome();
  }

  private static void requireProved(Outcome outcome) {
    assertThat(List.of("clock-condition", "exclusion", "order", "progress"))
        .extracting(outcome::verdict)
        .containsOnly(Verdict.HOLDS);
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
    requireProved(explore(mutant.experiment(), 2, 2));
  }

  @Tag("proof")
  @ParameterizedTest
  @MethodSource(Mutants.HARMLESS)
  void aHarmlessMutantIsProvedWithThreeProcesses(Mutant mutant) {
    requireProved(explore(mutant.experiment(), 3, 1));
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
          firstScope()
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
