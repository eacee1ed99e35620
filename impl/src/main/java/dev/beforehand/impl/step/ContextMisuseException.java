package dev.beforehand.impl.step;

/** A handler did what it may not. The message completes a sentence that names the handler. */
public final class ContextMisuseException extends RuntimeException {
  public ContextMisuseException(String message) {
    super(message);
  }

  /** A misuse whose cause does not lie where it is noticed. */
  public static ContextMisuseException withoutLocation(String message) {
    ContextMisuseException misuse = new ContextMisuseException(message);
    misuse.setStackTrace(new StackTraceElement[0]);
    return misuse;
  }
}
