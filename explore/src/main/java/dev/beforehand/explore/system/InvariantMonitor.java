package dev.beforehand.explore.system;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.impl.ProcessState;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Looks in every state for the conditions of the scope, such as that an invariant is false. */
record InvariantMonitor(List<Predicate<List<ProcessState>>> sought) implements PropertyMonitor {
  @Override
  public long onState(ParentState state, long observed) {
    List<ProcessState> processes =
        Arrays.stream(state.processes).map(local -> local.key.process()).toList();
    long found = 0;
    for (int i = 0; i < sought.size(); i++) {
      found |= sought.get(i).test(processes) ? Observation.ofInvariant(i) : 0;
    }
    return found;
  }
}
