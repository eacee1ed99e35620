package dev.beforehand.faults.live;

import dev.beforehand.faults.Fault;

/** A system that a {@link LiveRun} puts faults on. */
public interface FaultTarget {
  /** Applies a fault of the plan, on a thread of its own. The run heals it after its duration. */
  FaultTracker.InjectedFault begin(Fault fault) throws InterruptedException;
}
