package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.Effect;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Restarts a process just after a step: mostly one that changed its state and sent a message, or
 * else one of half the kinds. It is mostly back at once, so that it has forgotten what it has just
 * promised while the others still count on that.
 */
final class StepRestarts implements ReactiveTechnique {
  private static final int ANY_SERVER = -1;

  private final ReactiveRun run;
  private final double rate;
  private final double briefShare;
  private final int target;
  // Restarts that overlap would leave many protocols stuck, and waste the run.
  private final int stepsBetween;
  private final boolean followsChanges;
  private final int salt;
  private final @Nullable Object[] states;
  private int nextStep;

  /**
   * Restarts after this share of the chosen steps.
   *
   * @param hasOtherFaults whether other faults can keep a process away, so that few restarts must
   */
  StepRestarts(ReactiveRun run, double rate, boolean hasOtherFaults) {
    this.run = run;
    this.briefShare = hasOtherFaults ? 0.875 : 0.5;
    this.target =
        run.random.nextBoolean()
            ? ANY_SERVER
            : run.random.nextInt(run.random.nextInt(4) > 0 ? run.servers : run.scenario.nodes());
    this.rate = target == ANY_SERVER ? rate : rate * run.servers;
    this.stepsBetween = run.any(List.of(15, 50));
    // A mutable node need not show its state.
    this.followsChanges = !run.hasMutableNodes && run.random.nextInt(4) > 0;
    this.salt = run.random.nextInt();
    this.states = new Object[run.scenario.nodes()];
  }

  @Override
  public void onStep(TracedStep step, int kind) {
    int process = step.process();
    Object before = states[process];
    states[process] = step.step().next().state();
    if (!followsChanges) {
      mayCrash(process, kind);
    } else if (isDue(process)
        && step.step().effects().stream().anyMatch(Effect.Send.class::isInstance)
        && !Objects.equals(before, states[process])) {
      crash(process);
    }
  }

  /** Schedules a crash for now, and returns it, if a step of this kind is chosen for one. */
  @Nullable PendingMove mayCrash(int process, int kind) {
    return ReactiveRun.isInHalf(kind, salt) && isDue(process) ? crash(process) : null;
  }

  private boolean isDue(int process) {
    return run.steps >= nextStep
        && (target == ANY_SERVER ? process < run.servers : process == target)
        && run.random.nextDouble() < rate;
  }

  private PendingMove crash(int process) {
    nextStep = run.steps + stepsBetween;
    PendingMove crash = run.queue.schedule(Kind.CRASH, process, 0, run.cluster.time());
    crash.downNanos =
        run.random.nextDouble() < briefShare ? Durations.MICROSECOND : run.drawLength();
    run.network.disturbUntil(crash.time + crash.downNanos);
    return crash;
  }
}
