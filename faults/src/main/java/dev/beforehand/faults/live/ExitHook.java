package dev.beforehand.faults.live;

/** A task for when the JVM ends, as on Ctrl-C, unless it is withdrawn first. */
public final class ExitHook {
  private final Thread thread;

  public ExitHook(Runnable task) {
    thread = new Thread(task, "beforehand-exit");
    Runtime.getRuntime().addShutdownHook(thread);
  }

  /** Tells whether that was in time. If not, the JVM is ending and runs the task. */
  public boolean withdraw() {
    try {
      Runtime.getRuntime().removeShutdownHook(thread);
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }
}
