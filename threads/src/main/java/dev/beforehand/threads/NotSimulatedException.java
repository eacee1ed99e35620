package dev.beforehand.threads;

/**
 * A simulated thread did something that is not simulated. The message is a predicate, such as
 * "opened a real socket", and the stack is that of the thread.
 */
public final class NotSimulatedException extends RuntimeException {
  NotSimulatedException(String what, StackTraceElement[] stack) {
    super(what);
    setStackTrace(stack);
  }
}
