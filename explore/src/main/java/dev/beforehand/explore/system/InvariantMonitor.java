package dev.beforehand.explore.system;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.system.ExplorationSettings.NamedInvariant;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import java.util.Arrays;
import java.util.List;

/** Tests the user's invariants in every state. */
record InvariantMonitor(List<NamedInvariant> invariants) implements PropertyMonitor {
  @Override
  public long onState(ParentState state, long observed) {
    List<ProcessState> processes =
        Arrays.stream(state.processes).map(local -> local.key.process()).toList();
    long broken = 0;
    for (int i = 0; i < invariants.size(); i++) {
      try {
        broken |= invariants.get(i).test().test(processes) ? 0 : Observation.ofInvariant(i);
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        throw new InputException("the invariant '" + invariants.get(i).name() + "' threw " + e);
      }
    }
    return broken;
  }
}
