package dev.beforehand.harness.search;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Phrases;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.histories.History;
import dev.beforehand.impl.ProcessState;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Judges a {@link StateCondition} on each state that a simulated run went through. */
final class TraceJudge {

  private TraceJudge() {}

  /** The finding on the run, unless it has no state in which all processes have started. */
  static Optional<Finding> judge(StateCondition condition, Run run) {
    Schedule schedule = run.schedule();
    if (schedule == null || run.trace().size() < schedule.nodes()) {
      return Optional.empty();
    }
    boolean invariant = condition.kind() == StateCondition.Kind.INVARIANT;
    ProcessState[] processes = new ProcessState[schedule.nodes()];
    List<ProcessState> view = Arrays.asList(processes);
    int steps = 0;
    int eventsBefore = 0;
    for (TracedStep step : run.trace()) {
      processes[step.process()] = step.step().next();
      if (++steps >= processes.length && condition.isTrueOf(view) != invariant) {
        return Optional.of(
            invariant
                ? violation(
                    condition,
                    run.history(),
                    steps == processes.length || eventsBefore == step.events()
                        ? History.NONE
                        : eventsBefore,
                    step)
                : Finding.holds());
      }
      eventsBefore = step.events();
    }
    return Optional.of(invariant ? Finding.holds() : Finding.untested("never reached"));
  }

  /** The step's first event says what it was, and its last one has the state that it left. */
  private static Finding violation(
      StateCondition condition, History history, int firstEvent, TracedStep step) {
    String when =
        firstEvent == History.NONE ? "at the start" : "after " + Phrases.event(history, firstEvent);
    List<Integer> last = step.events() == 0 ? List.of() : List.of(step.events() - 1);
    return Finding.violated(
        new Violation(
            condition.name(), condition.title() + " is false " + when, new Witness.Events(last)));
  }
}
