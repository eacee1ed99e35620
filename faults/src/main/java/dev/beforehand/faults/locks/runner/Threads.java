package dev.beforehand.faults.locks.runner;

import java.util.concurrent.ThreadFactory;

/** Daemon threads, so that no driver that hangs can keep the JVM alive. */
final class Threads {
  private Threads() {}

  static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, "beforehand-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** The root of a failure in one line, such as "ConnectException: Connection refused". */
  static String describe(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < 20 && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? "" : root.getMessage();
    return root.getClass().getSimpleName()
        + message.lines().findFirst().map(line -> ": " + line).orElse("");
  }
}
