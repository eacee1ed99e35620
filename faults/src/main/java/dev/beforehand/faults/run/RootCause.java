package dev.beforehand.faults.run;

/** Words an exception for a message to the user. */
public final class RootCause {
  private RootCause() {}

  /** The root of a failure in one line, such as "ConnectException: Connection refused". */
  public static String describe(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < 20 && root.getCause() != null; depth++) {
      root = root.getCause();
    }
    String message = root.getMessage() == null ? "" : root.getMessage();
    return root.getClass().getSimpleName()
        + message.lines().findFirst().map(line -> ": " + line).orElse("");
  }
}
