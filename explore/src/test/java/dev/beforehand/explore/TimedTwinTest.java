package dev.beforehand.explore;

import static dev.beforehand.explore.GeneratedLease.TICK;
import static dev.beforehand.explore.Limits.firstScope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The search in discrete time against {@link NaiveTimedChecker} and the simulator, on generated
 * leases.
 */
class TimedTwinTest {
  private static final int HORIZON = 5;
  private static final List<String> FAULTS = List.of("none", "pause", "delay", "partition", "loss");

  /** What a search saw of the states, and its verdict on exclusion. */
  private record Explored(Set<AllStates<GeneratedLease.State>> snapshots, Verdict exclusion) {}

  private static Explored explore(long seed, String fault) {
    Set<AllStates<GeneratedLease.State>> seen = ConcurrentHashMap.newKeySet();
    Limits bounds =
        firstScope()
            .with(Bound.TICK, TICK)
            .with(Bound.MAX_DELAY, TICK)
            .with(Bound.MAX_HOLD, TICK.multipliedBy(2))
            .with(Bound.HORIZON, TICK.multipliedBy(HORIZON))
            .invariant(
                "seen",
                GeneratedLease.State.class,
                all -> {
                  seen.add(all);
                  return true;
                });
    Answers answers =
        new TestSearch(new GeneratedLease(seed)).nodes(2).faults(fault).threads(1).explore(bounds);
    return new Explored(seen, answers.verdict("exclusion"));
  }

  private static StepFunction function(long seed) {
    return new StepFunction(new GeneratedLease(seed), new LamportClock(), 2);
  }

  @Test
  void theTwinReachesTheSameStatesAndVerdict() {
    requireSameAsTwin(10);
  }

  @Test
  @Tag("proof")
  void soItDoesForManyLeases() {
    requireSameAsTwin(120);
  }

  private static void requireSameAsTwin(int seeds) {
    Set<Boolean> overlaps = new HashSet<>();
    for (int seed = 0; seed < seeds; seed++) {
      String fault = FAULTS.get(seed % FAULTS.size());
      NaiveTimedChecker twin =
          new NaiveTimedChecker(function(seed), FaultKind.parse(List.of(fault)), HORIZON);
      Explored explored = explore(seed, fault);
      assertThat(explored.snapshots).as("seed %d", seed).isEqualTo(twin.snapshots);
      assertThat(explored.exclusion == Verdict.VIOLATED)
          .as("seed %d", seed)
          .isEqualTo(twin.overlaps);
      overlaps.add(twin.overlaps);
    }
    assertThat(overlaps).containsExactlyInAnyOrder(true, false);
  }

  @Test
  void whatTheSimulatorReachesOnTickBoundariesIsReached() {
    int violations = 0;
    for (int seed = 0; seed < 20; seed++) {
      String fault = FAULTS.get(seed % 4);
      Explored explored = explore(seed, fault);
      SplittableRandom random = new SplittableRandom(seed);
      for (int i = 0; i < 30; i++) {
        Run run =
            new Simulator(function(seed))
                .run(scenario(fault, random), new Header(List.of("exclusion"), true, Map.of()));
        ProcessState[] processes = new ProcessState[2];
        boolean twoHeld = false;
        long time = 0;
        for (TracedStep step : run.trace()) {

          violations += twoHeld && step.time() > time ? 1 : 0;
          assertThat(!twoHeld || step.time() == time || explored.exclusion == Verdict.VIOLATED)
              .as("seed %d", seed)
              .isTrue();
          time = step.time();
          if (time >= HORIZON * TICK.toNanos() || time % TICK.toNanos() != 0) {
            break;
          }
          processes[step.process()] = step.step().next();
          if (processes[1] != null) {
            AllStates<GeneratedLease.State> now =
                AllStates.of(List.of(processes), GeneratedLease.State.class);
            assertThat(explored.snapshots).as("seed %d", seed).contains(now);
            twoHeld = now.count(Phase.HOLDING) > 1;
          }
        }
      }
    }
    assertThat(violations).isPositive();
  }

  /** Both clients ask at the start, and every span of time is whole ticks. */
  private static Scenario scenario(String fault, SplittableRandom random) {
    Duration start = TICK.multipliedBy(1 + random.nextInt(3));
    Duration length = TICK.multipliedBy(1 + random.nextInt(3));
    int process = random.nextInt(2);
    List<Fault> plan =
        switch (fault) {
          case "pause" -> List.of(Fault.pause(start, length, process));
          case "delay" -> List.of(Fault.delay(Duration.ZERO, length, process, 1 - process, start));
          case "partition" -> List.of(Fault.partition(start, length, List.of(process)));
          default -> List.of();
        };
    LoadSettings load =
        new LoadSettings(
            1,
            2,
            DurationRange.exactly(0),
            DurationRange.exactly(random.nextInt(3) * TICK.toNanos()),
            0,
            0);
    return new Scenario(
        2,
        load,
        DurationRange.exactly(random.nextInt(2) * TICK.toNanos()),
        plan,
        random.nextLong());
  }
}
