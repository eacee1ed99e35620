package dev.beforehand.explore.system;

import static java.util.Objects.requireNonNull;

import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.workloads.LockWorkload;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells which clients are in each other's way, by the names, modes and permits of their locks. Sets
 * of processes are bit masks.
 */
final class LockRivals {
  private final StateSchema schema;
  // Null where every client is a rival of every other, which needs no look at their calls.
  private final @Nullable LockWorkload workload;

  LockRivals(StateSchema schema) {
    this.schema = schema;
    this.workload =
        schema.scope.traits().workload() instanceof LockWorkload locks && !locks.isMutex()
            ? locks
            : null;
  }

  /** Whether these holders leave no room for the grant that the step makes. */
  boolean leaveNoRoom(ParentState parent, int holders, int process, LocalTransition grant) {
    return workload == null
        ? holders != 0
        : !workload.admits(requireNonNull(callAfter(process, grant)), calls(parent, holders));
  }

  /** Whether some lock has more holders than it may. */
  boolean areTooMany(ParentState state) {
    if (workload == null) {
      return Integer.bitCount(state.holders) > 1;
    }
    List<Invocation> held = calls(state, state.holders);
    for (int i = 1; i < held.size(); i++) {
      if (!workload.admits(held.get(i), held.subList(0, i))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Those of the processes whose calls must be granted in order with the one that the step makes.
   */
  int orderedWith(ParentState parent, int processes, int process, LocalTransition request) {
    Invocation own = workload == null ? null : callAfter(process, request);
    if (workload == null || own == null) {
      return processes;
    }
    int ordered = 0;
    for (int other = 0; other < schema.nodes; other++) {
      Invocation call = parent.processes[other].currentCall();
      if (call != null
          && Objects.equals(call.key(), own.key())
          && (workload.isExclusive(call) || workload.isExclusive(own))) {
        ordered |= 1 << other;
      }
    }
    return processes & ordered;
  }

  /** The name of the lock that the process holds or waits for after the step, if it has one. */
  @Nullable String nameAfter(int process, LocalTransition step) {
    Invocation call = workload == null ? null : callAfter(process, step);
    return call == null ? null : call.key();
  }

  private @Nullable Invocation callAfter(int process, LocalTransition step) {
    return schema.transitions.statesOf(process).get(step.next()).currentCall();
  }

  private List<Invocation> calls(ParentState state, int processes) {
    List<Invocation> calls = new ArrayList<>();
    for (int process = 0; process < schema.nodes; process++) {
      if ((processes & 1 << process) != 0) {
        calls.add(requireNonNull(state.processes[process].currentCall()));
      }
    }
    return calls;
  }
}
