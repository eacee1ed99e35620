package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.shrink.Shrinker;
import dev.beforehand.impl.step.StepFunction;

/**
 * Makes a failure fit to report of a search's hit: confirms it under guards, shrinks and narrates.
 */
final class FailureRefiner {
  private FailureRefiner() {}

  /** The failure as it was found. */
  static Failure asFound(String property, SeedSearch.JudgedRun hit) {
    return new Failure(property, hit.result(), hit.run().schedule(), null, hit.seed());
  }

  /**
   * The failure of a simulated scenario. It is one of the handlers if the guards find them at
   * fault.
   */
  static Failure of(
      TestTarget given,
      String property,
      SeedSearch.JudgedRun hit,
      Scenario scenario,
      boolean shrink) {
    TestTarget target = given.withFirst(property);
    StepFunction function = target.subject().step(scenario.nodes());
    Run run =
        target.watch(
            () ->
                new Simulator(function)
                    .run(scenario, target.header(hit.seed()), SimulationMode.NARRATED));
    Result result = target.judge(run.history());
    boolean tainted =
        run.history().ending().error() != null && hit.run().history().ending().error() == null;
    String blamed = tainted ? Checker.HANDLERS : property;
    if (result.verdict(blamed) != Verdict.VIOLATED) {
      // Only a protocol that is not deterministic does this, and its history is all that there is.
      return new Failure(property, hit.result(), null, null, hit.seed());
    }
    Failure found = new Failure(blamed, result, run.schedule(), null, hit.seed());
    return shrink ? shrunk(target, found, scenario, run) : found;
  }

  private static Failure shrunk(TestTarget target, Failure found, Scenario scenario, Run run) {
    String property = found.property();
    StepFunction function = target.subject().step(scenario.nodes());
    Run shrunk =
        target.watch(
            () ->
                target
                    .narratedReplay(scenario.nodes())
                    .run(
                        Shrinker.shrink(
                            function, property, target.only(property)::judge, scenario, run)));
    Result result = target.judge(shrunk.history());
    // A smaller run may get stuck in a handler, which is not the failure that was asked about.
    boolean same =
        result.verdict(property) == Verdict.VIOLATED
            && shrunk.history().header().properties().equals(target.propertyNames());
    return same
        ? new Failure(property, result, shrunk.schedule(), found.history(), found.seed())
        : found;
  }
}
