package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.EventQueue.PendingMove;

/** One way to disturb a run in answer to what happens in it. Each run has instances of its own. */
interface ReactiveTechnique {
  /** Hears of a step and of its kind, until the faults end. */
  default void onStep(TracedStep step, int kind) {}

  /** Hears that the alarm of {@link ReactiveRun#setAlarm} has come, until the faults end. */
  default void onAlarm(long now) {}

  /** Whether it has put off or dropped this move, which is due and has left the queue. */
  default boolean intercepts(PendingMove move) {
    return false;
  }

  /** Lets go of all that it holds back, since the faults end now. */
  default void heal(long now) {}
}
