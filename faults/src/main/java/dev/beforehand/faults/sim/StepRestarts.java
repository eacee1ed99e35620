package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.util.Durations;
import org.jspecify.annotations.Nullable;

/**
 * Restarts a process just after a step, for half the kinds of step. It is mostly back at once, so
 * that it has forgotten what it has just promised while the others still count on that.
 */
final class StepRestarts implements ReactiveTechnique {
  // Restarts that overlap would leave many protocols stuck, and waste the run.
  private static final int STEPS_BETWEEN = 15;
  private static final int ANY_SERVER = -1;

  private final ReactiveRun run;
  private final double rate;
  private final double briefShare;
  private final int salt;
  private final int target;
  private int nextStep;

  /**
   * Restarts after this share of the chosen steps.
   *
   * @param hasOtherFaults whether other faults can keep a process away, so that few restarts must
   */
  StepRestarts(ReactiveRun run, double rate, boolean hasOtherFaults) {
    this.run = run;
    this.briefShare = hasOtherFaults ? 0.875 : 0.5;
    this.salt = run.random.nextInt();
    this.target =
        run.random.nextBoolean()
            ? ANY_SERVER
            : run.random.nextInt(run.random.nextInt(4) > 0 ? run.servers : run.scenario.nodes());
    this.rate = target == ANY_SERVER ? rate : rate * run.servers;
  }

  @Override
  public void onStep(TracedStep step, int kind) {
    mayCrash(step.process(), kind);
  }

  /** Schedules a crash for now, and returns it, if the process's step is chosen for one. */
  @Nullable PendingMove mayCrash(int process, int kind) {
    if (run.steps < nextStep
        || !(target == ANY_SERVER ? process < run.servers : process == target)
        || !ReactiveRun.isInHalf(kind, salt)
        || run.random.nextDouble() >= rate) {
      return null;
    }
    nextStep = run.steps + STEPS_BETWEEN;
    PendingMove crash = run.queue.schedule(Kind.CRASH, process, 0, run.cluster.time());
    crash.downNanos =
        run.random.nextDouble() < briefShare ? Durations.MICROSECOND : run.drawLength();
    run.network.disturbUntil(crash.time + crash.downNanos);
    return crash;
  }
}
