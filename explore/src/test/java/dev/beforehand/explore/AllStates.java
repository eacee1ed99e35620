package dev.beforehand.explore;

import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import java.util.Collections;
import java.util.List;

/** What an invariant sees of the processes at one moment: their states, but not their clocks. */
record AllStates<S>(List<S> states, List<Phase> phases) {
  static <S> AllStates<S> of(List<ProcessState> processes, Class<S> type) {
    return new AllStates<>(
        processes.stream().map(process -> type.cast(process.state())).toList(),
        processes.stream().map(ProcessState::phase).toList());
  }

  int count(Phase phase) {
    return Collections.frequency(phases, phase);
  }
}
