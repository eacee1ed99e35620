package dev.beforehand.histories.util;

import java.util.concurrent.ThreadFactory;

/**
 * Makes the threads of all modules. They are daemons because Java cannot stop a thread that is
 * stuck in the code under test, and such a thread must not keep the JVM alive.
 */
public final class DaemonThreads {
  private DaemonThreads() {}

  /** A factory of daemon threads that are called {@code beforehand-name}. */
  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, "beforehand-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Runs the task on a new daemon thread. */
  public static void start(String name, Runnable task) {
    named(name).newThread(task).start();
  }
}
