package dev.beforehand.harness.search;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Witness;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.shrink.Shrinker;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a failing seed again with all guards on, then shrinks it for the report. */
public final class FailureRefiner {
  private FailureRefiner() {}

  /**
   * The failure of a simulated scenario. It is one of the handlers if the guards find them at
   * fault.
   */
  public static Failure refine(
      TestTarget given, String property, JudgedRun found, Scenario scenario, boolean shrink) {
    TestTarget target = given.withFirst(property);
    if (found.run().schedule() == null) {
      // Two runs of the seed differed, so it can be neither shrunk nor replayed.
      return target.failure(Checker.HANDLERS, found, null);
    }
    JudgedRun again = runWithStates(target, scenario, found.seed());
    Optional<Run> differing =
        target.subject().isMutable()
            ? RepeatedRuns.difference(target.subject(), found.run(), again.run())
            : Optional.empty();
    if (differing.isPresent()) {
      return target.failure(Checker.HANDLERS, target.judge(differing.get(), found.seed()), null);
    }
    boolean guardFailed =
        again.run().history().ending().error() != null
            && found.run().history().ending().error() == null;
    String blamed = guardFailed ? Checker.HANDLERS : property;
    if (again.result().verdict(blamed) != Verdict.VIOLATED) {
      // Only a protocol that is not deterministic does this, and its history is all that there is.
      Run unrepeatable = new Run(found.run().history(), null, null);
      return target.failure(
          property, new JudgedRun(unrepeatable, found.result(), found.seed()), null);
    }
    return shrink
        ? ProgressLine.during(
            "shrinking a violation of " + blamed + " from seed " + found.seed(),
            () -> shrink(target, blamed, again, scenario))
        : target.failure(blamed, again, null);
  }

  /** Runs a scenario with the guards on, and records each change of state for a report. */
  public static JudgedRun runWithStates(TestTarget target, Scenario scenario, @Nullable Long seed) {
    Simulator simulator = new Simulator(target.subject().step(scenario.nodes()));
    return target.judge(
        target.watch(
            () -> simulator.run(scenario, target.header(seed), SimulationMode.WITH_STATES)),
        seed);
  }

  private static boolean violates(Run run, Property property, JudgedRun original, Header header) {
    // An invariant may count on the number of processes, and be false of any other.
    if (property instanceof StateCondition
        && requireNonNull(run.schedule()).nodes()
            != requireNonNull(original.run().schedule()).nodes()) {
      return false;
    }
    // The header says whether holds are compared by time.
    Run headed = run.withHistory(run.history().withHeader(header));
    Result result = JudgedRun.of(headed, List.of(property), null).result();
    return result.verdict() == Verdict.VIOLATED
        && !(property.equals(Checker.PROGRESS)
            && waitsForACrash(result)
            && !waitsForACrash(original.result()));
  }

  /**
   * Hardly any protocol goes on without the process that it waits for, so this is another failure.
   */
  private static boolean waitsForACrash(Result result) {
    return result.violations().stream()
        .anyMatch(
            violation ->
                violation.witness() instanceof Witness.Waiting waiting
                    && waiting.waits().get(0).kind() == Witness.WaitKind.CRASH);
  }

  private static Failure shrink(
      TestTarget target, String property, JudgedRun found, Scenario scenario) {
    Property violated = target.property(property);
    Header header = target.header(null);
    StepFunction function = target.subject().step(scenario.nodes());
    Run run =
        target.watch(
            () ->
                target
                    .replayerWithStates(scenario.nodes())
                    .run(
                        Shrinker.shrink(
                            function,
                            violated,
                            any -> violates(any, requireNonNull(violated), found, header),
                            scenario,
                            found.run())));
    JudgedRun shrunk = target.judge(run, found.seed());
    // A smaller run may get stuck in a handler, which is not the failure that was asked about.
    // Such a run lacks the test's header, to which the replay may add where the clocks start.
    boolean same =
        shrunk.result().verdict(property) == Verdict.VIOLATED
            && run.history().header().about().entrySet().containsAll(header.about().entrySet());
    return same
        ? target.failure(property, shrunk, found.run().history())
        : target.failure(property, found, null);
  }
}
