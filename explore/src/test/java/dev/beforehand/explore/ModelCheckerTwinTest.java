package dev.beforehand.explore;

import static dev.beforehand.explore.Limits.firstScope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.NaiveModelChecker.ReachedState;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.clocks.VectorClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.step.StepFunction;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The model checker against {@link NaiveModelChecker}, and against the history checker on every
 * run.
 */
@StatisticsReport(onFailureOnly = true)
class ModelCheckerTwinTest {
  record GeneratedSystem(
      Protocol<?, ?> protocol, Clock clock, int nodes, String fault, int appMessages) {
    StepFunction function() {
      return new StepFunction(protocol, clock, nodes);
    }

    Set<FaultKind> faults() {
      return FaultKind.parse(List.of(fault));
    }

    Answers explore(Limits bounds, String... properties) {
      return new TestSearch(protocol)
          .clock(clock)
          .nodes(nodes)
          .faults(fault)
          .properties(properties)
          .explore(bounds.with(Bound.APP_MESSAGES, appMessages).with(Bound.EARLY_TIMERS, 1));
    }
  }

  @Provide
  Arbitrary<GeneratedSystem> cases() {
    return Combinators.combine(
            Arbitraries.randomValue(random -> random.nextInt(1_000_000)),
            Arbitraries.of(true, false),
            Arbitraries.of(2, 2, 2, 3),
            Arbitraries.of("none", "reorder", "loss", "duplicate", "crash", "restart"),
            Arbitraries.of(0, 0, 0, 0, 1))
        .as(
            (seed, hasClock, nodes, fault, app) ->
                new GeneratedSystem(
                    new GeneratedLock(seed, hasClock),
                    seed % 5 == 0 ? new VectorClock() : new LamportClock(),
                    nodes,
                    nodes == 3 ? "none" : fault,
                    nodes == 3 ? 0 : app));
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "reorder", "loss", "duplicate"})
  void lamportHasTheSameStates(String fault) {
    GeneratedSystem lamport =
        new GeneratedSystem(new LamportMutex(), new LamportClock(), 2, fault, 0);
    requireSameStates(
        lamport,
        new NaiveModelChecker(lamport.function(), lamport.faults(), 0, false).search(100_000));
  }

  @Property(tries = 40, seed = "7", shrinking = ShrinkingMode.OFF)
  void aRandomLockHasTheSameStates(@ForAll("cases") GeneratedSystem given) {
    // No generated handler reads a stamp, so the search leaves them out.
    List<ReachedState> visits =
        new NaiveModelChecker(
                given.function().withoutClock(), given.faults(), given.appMessages(), false)
            .search(3000);
    // With an invariant, the last state of a crashed process is kept, which the twin forgets.
    Assume.that(!visits.isEmpty() && !given.faults().contains(FaultKind.CRASH));
    requireSameStates(given, visits);
  }

  private static void requireSameStates(GeneratedSystem given, List<ReachedState> visits) {
    Limits toTheEnd = firstScope().invariant("true", Object.class, all -> true);
    Answers answers = given.explore(toTheEnd, "progress");
    assertThat(answers.result().states()).isEqualTo((long) visits.size());
    assertThat(answers.result().depth()).isEqualTo(steps(visits.get(visits.size() - 1).moves));
    assertThat(shortest(answers, "progress"))
        .isEqualTo(
            nearest(visits, at -> at.isQuiet() && !at.hasTimers() && at.count(Phase.WAITING) > 0));
    Optional<Long> twoHold = nearest(visits, at -> at.count(Phase.HOLDING) > 1);
    if (twoHold.isPresent()) {
      assertThat(shortest(given.explore(firstScope(), "exclusion"), "exclusion"))
          .isEqualTo(twoHold);
    }
  }

  private static Optional<Long> nearest(List<ReachedState> visits, Predicate<ReachedState> test) {
    return visits.stream().filter(test).findFirst().map(visit -> steps(visit.moves));
  }

  private static Optional<Long> shortest(Answers answers, String property) {
    return answers.violation(property).map(found -> steps(found.schedule().moves()));
  }

  private static long steps(List<Move> moves) {
    return moves.stream().filter(move -> move.kind() != Move.Kind.NOTE).count();
  }

  @Property(tries = 40, seed = "11", shrinking = ShrinkingMode.OFF)
  void aRandomLockGetsTheVerdictsOfItsHistories(@ForAll("cases") GeneratedSystem given) {
    requireSameVerdicts(given, 2000);
  }

  @Tag("proof")
  @Property(tries = 300, seed = "13", shrinking = ShrinkingMode.OFF)
  void manyRandomLocksGetTheVerdictsOfTheirHistories(@ForAll("cases") GeneratedSystem given) {
    requireSameVerdicts(given, 10_000);
  }

  private static void requireSameVerdicts(GeneratedSystem given, int limit) {
    List<ReachedState> visits =
        new NaiveModelChecker(given.function(), given.faults(), given.appMessages(), true)
            .search(limit);
    Assume.that(!visits.isEmpty());
    List<String> properties = given.protocol().traits().properties();
    ScheduleReplayer replay =
        new ScheduleReplayer(
            given.function(), new Header(properties, false, Map.of()), SimulationMode.FAST);
    Set<String> violated = new HashSet<>();
    Set<String> held = new HashSet<>();
    for (ReachedState visit : visits) {
      // Until a run is over, a request that has been overtaken may still be excused.
      if (visit.isQuiet() && (!visit.hasTimers() || visit.count(Phase.WAITING) == 0)) {
        Run run =
            replay.paced().run(new Schedule(given.nodes(), visit.moves, 0, Ending.SETTLED, false));
        assertThat(run.doubt()).isNull();
        Checker.check(run.history())
            .findings()
            .forEach(
                (property, finding) -> {
                  if (finding.verdict() != Verdict.UNKNOWN) {
                    (finding.verdict() == Verdict.HOLDS ? held : violated).add(property);
                  }
                });
      }
    }
    // With timers, the search can prove order only where exclusion holds.
    boolean orderMayBeUnknown =
        violated.contains(Checker.EXCLUSION.name())
            && visits.stream().anyMatch(ReachedState::hasTimers);
    Answers together = given.explore(firstScope());
    for (String property : properties) {
      Verdict truth =
          violated.contains(property)
              ? Verdict.VIOLATED
              : held.contains(property) ? Verdict.HOLDS : Verdict.UNKNOWN;
      Statistics.label(property).collect(truth);
      boolean mayBeUnknown = orderMayBeUnknown && Checker.property(property).equals(Checker.ORDER);
      for (Answers answers : List.of(together, given.explore(firstScope(), property))) {
        assertThat(answers.verdict(property))
            .as("%s: %s", property, answers)
            .isIn(truth, mayBeUnknown ? Verdict.UNKNOWN : truth);
      }
    }
    for (String property : List.of("exclusion", "order", "progress", "fencing")) {
      Statistics.label(property)
          .coverage(
              seen -> {
                seen.check(Verdict.HOLDS).count(times -> times > 0);
                seen.check(Verdict.VIOLATED).count(times -> times > 0);
              });
    }
  }
}
