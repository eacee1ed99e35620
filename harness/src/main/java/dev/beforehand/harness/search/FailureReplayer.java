package dev.beforehand.harness.search;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.harness.Outcome;
import dev.beforehand.reports.index.TestMethod;
import java.util.EnumSet;
import java.util.Set;

/** Runs a saved failure again on the protocol as it is now. */
public final class FailureReplayer {
  private FailureReplayer() {}

  /**
   * Makes the moves again. If nothing fails, the run is then left to settle, so that a protocol
   * that has been fixed is seen to hold.
   */
  public static Outcome replay(TestTarget target, Schedule schedule) {
    ScheduleReplayer replayer = target.replayerWithStates(schedule.nodes());
    JudgedRun judged = target.judge(target.watch(() -> replayer.run(schedule)), null);
    if (judged.result().verdict() != Verdict.VIOLATED) {
      judged = target.judge(target.watch(() -> replayer.settling().run(schedule)), null);
    }
    VerdictAccumulator verdicts = new VerdictAccumulator(target.properties());
    verdicts.add(judged);
    Set<FaultKind> faults = EnumSet.allOf(FaultKind.class);
    faults.removeIf(kind -> !verdicts.coverage().faults().containsKey(kind.toString()));
    String setup = "replayed with " + schedule.nodes() + " processes";
    Outcome outcome =
        verdicts.outcome(
            target.conditions(faults, setup, TestMethod.REPLAY),
            faults,
            (property, run) -> target.failure(property, run, null));
    return target.withExcuses(outcome, faults, judged.result());
  }
}
