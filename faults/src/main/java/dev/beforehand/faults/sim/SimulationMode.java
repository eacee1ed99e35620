package dev.beforehand.faults.sim;

/** How much a simulated run does beyond recording its events. No mode changes the schedule. */
public enum SimulationMode {
  FAST,
  /** Checks that handlers are deterministic and change nothing in place. */
  GUARDED,
  /** Guarded, and records each change of a process's state, for a report. */
  NARRATED
}
