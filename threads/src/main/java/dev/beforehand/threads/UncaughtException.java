package dev.beforehand.threads;

/** A simulated thread threw the cause, and nothing caught it. */
public final class UncaughtException extends RuntimeException {
  private final String thread;

  UncaughtException(String thread, Throwable cause) {
    super("the thread \"" + thread + "\" threw " + cause, cause);
    this.thread = thread;
  }

  /** The thread's name. */
  public String thread() {
    return thread;
  }
}
