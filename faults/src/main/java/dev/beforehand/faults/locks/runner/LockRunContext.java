package dev.beforehand.faults.locks.runner;

/** The settings and state that the clients and the fault injector of one run share. */
record LockRunContext(
    LockRunSettings setup, RunProgress progress, LockRunRecorder recorder, GuardedCounter counter) {

  /** Starts the run's clock. */
  static LockRunContext of(LockRunSettings setup) {
    RunProgress progress = new RunProgress(setup.clients());
    LockRunRecorder recorder = new LockRunRecorder(progress);
    return new LockRunContext(
        setup, progress, recorder, new GuardedCounter(recorder, setup.fenced()));
  }
}
