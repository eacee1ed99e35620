package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Run;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.sim.Mode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.harness.shrink.Shrinker;
import dev.beforehand.impl.StepFunction;

/**
 * Makes a failure fit to report of a search's hit: confirms it under guards, shrinks and narrates.
 */
final class Inquest {
  private Inquest() {}

  /** The failure as it was found. */
  static Failure asFound(String property, Search.Hit hit) {
    return new Failure(property, hit.result(), hit.run().schedule(), null, hit.seed());
  }

  /**
   * The failure of a simulated scenario. It is one of the handlers if the guards find them at
   * fault.
   */
  static Failure of(
      Trial given, String property, Search.Hit hit, Scenario scenario, boolean shrink) {
    Trial trial = given.ledBy(property);
    StepFunction function = trial.subject().step(scenario.nodes());
    Run run =
        trial.watch(
            () -> new Simulator(function).run(scenario, trial.header(hit.seed()), Mode.NARRATED));
    Result result = trial.judge(run.history());
    boolean tainted =
        run.history().ending().error() != null && hit.run().history().ending().error() == null;
    String blamed = tainted ? Checker.HANDLERS : property;
    if (result.verdict(blamed) != Verdict.VIOLATED) {
      // Only a protocol that is not deterministic does this, and its history is all that there is.
      return new Failure(property, hit.result(), null, null, hit.seed());
    }
    Failure found = new Failure(blamed, result, run.schedule(), null, hit.seed());
    return shrink ? shrunk(trial, found, scenario, run) : found;
  }

  private static Failure shrunk(Trial trial, Failure found, Scenario scenario, Run run) {
    String property = found.property();
    StepFunction function = trial.subject().step(scenario.nodes());
    Run shrunk =
        trial.watch(
            () ->
                trial
                    .narrator(scenario.nodes())
                    .run(
                        Shrinker.shrink(
                            function, property, trial.only(property)::judge, scenario, run)));
    Result result = trial.judge(shrunk.history());
    // A smaller run may get stuck in a handler, which is not the failure that was asked about.
    boolean same =
        result.verdict(property) == Verdict.VIOLATED
            && shrunk.history().header().properties().equals(trial.propertyNames());
    return same
        ? new Failure(property, result, shrunk.schedule(), found.history(), found.seed())
        : found;
  }
}
