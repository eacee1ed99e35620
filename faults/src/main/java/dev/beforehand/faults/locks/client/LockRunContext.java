package dev.beforehand.faults.locks.client;

/** The settings and state that the clients and the faults of one run share. */
public record LockRunContext(
    LockRunSettings setup,
    RunProgress progress,
    LockRunRecorder recorder,
    GuardedCounter counter,
    FaultExposure exposure) {

  /** Starts the run's clock. */
  public static LockRunContext of(LockRunSettings setup) {
    RunProgress progress = new RunProgress(setup);
    LockRunRecorder recorder = new LockRunRecorder(progress, setup.keys());
    return new LockRunContext(
        setup,
        progress,
        recorder,
        new GuardedCounter(recorder, setup.fenced(), setup.keys()),
        new FaultExposure());
  }
}
