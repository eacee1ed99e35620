package dev.beforehand.faults.sim;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ReactiveFaults;
import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.StepKinds;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.impl.step.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a scenario's {@link ReactiveFaults}. It draws the run's mix of techniques, shows them
 * each step and each move that is due, and ends their faults.
 */
final class ReactiveScheduler {
  // A protocol that takes no step for so many timeouts is stuck, whatever else is done to it.
  private static final int MAX_IDLE_ALARMS = 6;

  private final ReactiveRun run;
  private final ClientReads reads;
  private final ReactiveTechnique[] techniques;
  private final @Nullable StepRestarts stepRestarts;
  private int idleAlarms;

  ReactiveScheduler(ReactiveRun run, ClientDriver clients) {
    this.run = run;
    List<FaultKind> kinds = run.faults.kinds();
    List<FaultKind> ofCuts = kinds.stream().filter(kind -> kind != FaultKind.RESTART).toList();
    List<FaultKind> ofLinks = kinds.stream().filter(Fault::affectsLinks).toList();
    boolean restarts = kinds.contains(FaultKind.RESTART);
    boolean cuts =
        !ofCuts.isEmpty() && (run.random.nextInt(3) > 0 || (ofLinks.isEmpty() && !restarts));
    // A run with a cut has little else, or the protocol would seldom get as far as the next cut.
    double lagRate = run.any(cuts ? List.of(0.0, 0.3, 0.5) : List.of(0.3, 0.6, 1.0));
    double restartRate = run.any(cuts ? List.of(0.0, 0.02, 0.1) : List.of(0.1, 0.4));
    List<ReactiveTechnique> mix = new ArrayList<>();
    if (cuts) {
      mix.add(new MovingCut(run, ofCuts));
    }
    if (!ofLinks.isEmpty() && lagRate > 0) {
      // First, so that no message that a cut lets go can pass one that lags on its link.
      mix.add(0, new MessageLags(run, ofLinks, lagRate));
    }
    this.stepRestarts =
        restarts && restartRate > 0 ? new StepRestarts(run, restartRate, !ofCuts.isEmpty()) : null;
    if (stepRestarts != null) {
      mix.add(stepRestarts);
    }
    this.reads = new ClientReads(run, clients);
    mix.add(reads);
    this.techniques = mix.toArray(ReactiveTechnique[]::new);
    run.setAlarm(run.scenario.load().startNanos());
  }

  /** Whether this move, which is due, has been dealt with and is not to be made now. */
  boolean intercepts(PendingMove move) {
    if (move.kind == Kind.NOTE) {
      idleAlarms++;
      if (goesOn(move.time)) {
        run.setAlarm(move.time);
        for (ReactiveTechnique technique : techniques) {
          technique.onAlarm(move.time);
        }
      }
      return true;
    }
    for (ReactiveTechnique technique : techniques) {
      if (technique.intercepts(move)) {
        return true;
      }
    }
    return false;
  }

  /** Now and then schedules a crash, which is to fall within this step of a mutable node. */
  @Nullable PendingMove crashWithin(int process, Step step) {
    return stepRestarts == null || run.healed || run.random.nextBoolean()
        ? null
        : stepRestarts.mayCrash(process, StepKinds.of(step));
  }

  void onStep(TracedStep step) {
    idleAlarms = 0;
    // A slow start-up would use up the steps.
    if (step.time() >= run.scenario.load().startNanos() && goesOn(step.time())) {
      int kind = StepKinds.of(step.step());
      for (ReactiveTechnique technique : techniques) {
        technique.onStep(step, kind);
      }
    }
  }

  /** Counts a step or an alarm, and ends the faults if it is time. */
  private boolean goesOn(long now) {
    if (!run.healed
        && (++run.steps >= run.faults.steps()
            || idleAlarms > MAX_IDLE_ALARMS
            || reads.areAllThatIsLeft())) {
      run.healed = true;
      run.cancelAlarm();
      for (ReactiveTechnique technique : techniques) {
        technique.heal(now);
      }
    }
    return !run.healed;
  }
}
