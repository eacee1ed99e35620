package dev.beforehand.faults.locks;

import org.jspecify.annotations.Nullable;

/** One case of an exploration. Its text plays it again. */
public sealed interface Disruption permits Cut, Failover {
  /** What the client is doing when the fault strikes. */
  Cut.Phase phase();

  /** The operation of a workload that it calls, if the test has a workload. */
  @Nullable String operation();
}
