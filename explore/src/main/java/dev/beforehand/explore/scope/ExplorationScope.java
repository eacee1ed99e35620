package dev.beforehand.explore.scope;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.Traits;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one search covers, which is finite: a protocol, the faults that may strike it, and the
 * bounds.
 *
 * @param readsTime whether steps may depend on physical time; the scope then has a horizon
 * @param hasTimers in discrete time, whether the protocol is known to set timers
 * @param longestNanos in discrete time, the protocol's longest timer or lease
 * @param sought conditions on the states of all processes, which the search looks out for
 */
public record ExplorationScope(
    Traits traits,
    Set<FaultKind> faults,
    Bounds bounds,
    boolean readsTime,
    boolean hasTimers,
    long longestNanos,
    List<Predicate<List<ProcessState>>> sought) {
  public boolean has(FaultKind kind) {
    return faults.contains(kind);
  }

  public boolean isTimed() {
    return bounds.has(Bound.TICK);
  }

  /**
   * Whether some fault is a move, and so counts against the bound. Without time, those that only
   * slow things down are none.
   */
  public boolean countsFaults() {
    return faults.stream().anyMatch(kind -> isTimed() || !SLOWING.contains(kind));
  }

  /** The faults that only change when things happen. */
  public static final Set<FaultKind> SLOWING =
      Set.of(FaultKind.DELAY, FaultKind.PAUSE, FaultKind.PARTITION, FaultKind.SKEW);

  /** Whether the workload's clients make calls at the end of a run. */
  public boolean hasFinalCalls() {
    int processes = bounds.count(Bound.PROCESSES);
    return !traits.newClient(processes - 1, processes).finalCalls(traits.workload()).isEmpty();
  }
}
