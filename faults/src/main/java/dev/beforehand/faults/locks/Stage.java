package dev.beforehand.faults.locks;

/** What the clients of one run share. */
record Stage(LockSetup setup, Activity activity, Journal journal, Resource resource) {

  /** Starts the run's clock. */
  static Stage of(LockSetup setup) {
    Activity activity = new Activity(setup.clients());
    Journal journal = new Journal(activity);
    return new Stage(setup, activity, journal, new Resource(journal, setup.fenced()));
  }
}
