package dev.beforehand.explore;

import static dev.beforehand.explore.GeneratedObserver.TICK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.GeneratedObserver.Sign;
import dev.beforehand.explore.GeneratedObserver.State;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.fit.FittedScenarios;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulator and the model checker mean the same by each fault and each instant. */
class SimulatorAgreementTest {
  private static final Header HEADER = new Header(List.of("stamp-order"), false, Map.of());
  private static final int HORIZON = 4;

  private static StepFunction function(long seed) {
    return new StepFunction(new GeneratedObserver(seed), new LamportClock(), 2);
  }

  private static Limits inTicks() {
    return Limits.firstScope().with(Bound.TICK, TICK).with(Bound.HORIZON, HORIZON * TICK);
  }

  private static TestSearch search(long seed, String fault) {
    return new TestSearch(new GeneratedObserver(seed))
        .nodes(2)
        .requests(2)
        .faults(fault)
        .threads(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "none",
        "delay",
        "pause",
        "partition",
        "skew",
        "reorder",
        "loss",
        "duplicate",
        "crash",
        "restart"
      })
  void aProcessCanTellTheSameOfAFaultInBoth(String fault) {
    long seed = fault.hashCode();
    Set<Sign> explored = ConcurrentHashMap.newKeySet();
    search(seed, fault)
        .properties("progress")
        .explore(
            inTicks()
                .invariant(
                    "noted",
                    State.class,
                    all -> {
                      all.states().forEach(state -> explored.addAll(state.signs()));
                      return true;
                    }));

    Set<Sign> simulated = EnumSet.noneOf(Sign.class);
    ScenarioGenerator usual = new ScenarioGenerator(2, 2, FaultKind.parse(List.of(fault)), 1);
    FittedScenarios scenarios =
        new FittedScenarios(
            function(seed), HEADER, new FittedScenarios.Bounds(usual, false, null, true));
    for (int run = 0; run < 400; run++) {
      new Simulator(function(seed))
          .run(scenarios.generate(run), HEADER)
          .trace()
          .forEach(step -> simulated.addAll(((State) step.step().next().state()).signs()));
    }

    assertThat(explored).containsExactlyInAnyOrderElementsOf(simulated);
    assertThat(explored.isEmpty()).isEqualTo(Set.of("none", "crash").contains(fault));
  }

  @Test
  void bothGiveTheSameVerdictWhereAnswersAndCallsShareAnInstant() {
    Set<Verdict> verdicts = new HashSet<>();
    for (long seed = 0; seed < 12; seed++) {
      // A counterexample that the simulator's replay does not bear out would be unknown.
      Verdict explored = search(seed, "pause").explore(inTicks()).verdict("stamp-order");
      Verdict simulated = Verdict.HOLDS;
      SplittableRandom random = new SplittableRandom(seed);
      for (int i = 0; i < 60; i++) {
        Run run = new Simulator(function(seed)).run(onTicks(random), HEADER);
        if (Checker.check(run.history()).verdict("stamp-order") == Verdict.VIOLATED) {
          simulated = Verdict.VIOLATED;
        }
      }
      assertThat(explored).as("seed %d", seed).isEqualTo(simulated);
      verdicts.add(explored);
    }
    assertThat(verdicts).containsExactlyInAnyOrder(Verdict.HOLDS, Verdict.VIOLATED);
  }

  /** A run in which every span of time is whole ticks. */
  private static Scenario onTicks(SplittableRandom random) {
    Duration tick = Duration.ofNanos(TICK);
    DurationRange think = DurationRange.exactly(random.nextInt(2) * TICK);
    return new Scenario(
        2,
        new LoadSettings(2, 2, think, think, 0, 0),
        DurationRange.exactly(random.nextInt(2) * TICK),
        List.of(
            Fault.pause(
                tick.multipliedBy(random.nextInt(3)),
                tick.multipliedBy(1 + random.nextInt(3)),
                random.nextInt(2))),
        random.nextLong());
  }
}
