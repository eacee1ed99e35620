package dev.beforehand.harness.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.nodes.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * All processes at one moment, for an invariant or another condition to judge.
 *
 * @param states each process's state; for one that is down, its last
 * @param phases where each process's client stands
 */
public record Snapshot<S>(List<S> states, List<Phase> phases) {

  /** The user's test as a property. */
  static <S> StateCondition condition(
      String name, StateCondition.Kind kind, Class<S> type, Predicate<Snapshot<S>> test) {
    if (name.equalsIgnoreCase(Checker.HANDLERS)) {
      throw new InputException("the name '" + name + "' is taken by a built-in property");
    }
    Class<?> source = test.getClass();
    // A lambda has no canonical name.
    boolean loadable =
        source.getCanonicalName() != null
            && Arrays.stream(source.getDeclaredConstructors())
                .allMatch(any -> any.getParameterCount() == 0);
    return new StateCondition(
        name,
        kind,
        processes -> test.test(of(processes, type)),
        loadable ? source.getName() : null);
  }

  static <S> Snapshot<S> of(List<ProcessState> processes, Class<S> type) {
    List<S> states = new ArrayList<>(processes.size());
    List<Phase> phases = new ArrayList<>(processes.size());
    for (ProcessState process : processes) {
      states.add(type.cast(NodeState.visible(process.state())));
      phases.add(process.phase());
    }
    return new Snapshot<>(states, phases);
  }

  /** How many processes are in this phase. */
  public int count(Phase phase) {
    return Collections.frequency(phases, phase);
  }
}
