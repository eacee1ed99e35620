package dev.beforehand.explore.system;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.system.ExplorationSettings.NamedInvariant;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import java.util.Arrays;
import java.util.List;

/** Looks in every state for an invariant that is false, and a condition to reach that is true. */
record InvariantMonitor(List<NamedInvariant> invariants) implements PropertyMonitor {
  @Override
  public long onState(ParentState state, long observed) {
    List<ProcessState> processes =
        Arrays.stream(state.processes).map(local -> local.key.process()).toList();
    long found = 0;
    for (int i = 0; i < invariants.size(); i++) {
      try {
        NamedInvariant invariant = invariants.get(i);
        found |=
            invariant.test().test(processes) == invariant.mustReach()
                ? Observation.ofInvariant(i)
                : 0;
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new InputException("the invariant '" + invariants.get(i).name() + "' threw " + e);
      }
    }
    return found;
  }
}
