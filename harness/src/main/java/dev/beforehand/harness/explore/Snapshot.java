package dev.beforehand.harness.explore;

import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * All processes at one moment, for an invariant to judge.
 *
 * @param states each process's state; for one that is down, its last
 * @param phases where each process's client stands
 */
public record Snapshot<S>(List<S> states, List<Phase> phases) {

  static <S> Snapshot<S> of(List<ProcessState> processes, Class<S> type) {
    List<S> states = new ArrayList<>(processes.size());
    List<Phase> phases = new ArrayList<>(processes.size());
    for (ProcessState process : processes) {
      states.add(type.cast(process.state()));
      phases.add(process.phase());
    }
    return new Snapshot<>(states, phases);
  }

  /** How many processes are in this phase. */
  public int count(Phase phase) {
    return Collections.frequency(phases, phase);
  }
}
