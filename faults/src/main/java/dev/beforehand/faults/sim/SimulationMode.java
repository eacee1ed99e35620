package dev.beforehand.faults.sim;

/** How much a simulated run records and checks. No mode changes the schedule. */
public enum SimulationMode {
  /** Records the steps and moves, and no events: for a run that is looked at and not judged. */
  DRY,
  /** Records no send or receipt, for properties that judge only calls. Nobody reads such a run. */
  WITHOUT_MESSAGES,
  FAST,
  /** Checks that handlers are deterministic and change nothing in place. */
  GUARDED,
  /** Guarded, and records each change of a process's state, for a report. */
  WITH_STATES;

  boolean isGuarded() {
    return this == GUARDED || this == WITH_STATES;
  }
}
