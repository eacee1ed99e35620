package dev.beforehand.faults.live;

/** The time of a run, in nanoseconds from its start, and tasks for later. */
public interface RunTimer {
  long now();

  /** Runs the task under the run's lock, unless the run is over by then. */
  void at(long time, Runnable task);
}
