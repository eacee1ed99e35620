package dev.beforehand.faults.services.session;

import java.util.regex.Pattern;

/** Keeps credentials out of the text that comes from drivers and from the wire. */
public final class Credentials {
  private static final String LABEL =
      "auth|passw|pwd|secret|token|credential|bearer|cookie|signature|api[-_]?key";
  private static final Pattern ANY_LABEL =
      Pattern.compile(LABEL + "|hello|login|scram|sasl", Pattern.CASE_INSENSITIVE);
  private static final Pattern USER_INFO = Pattern.compile("://\\S*@");
  // The label is before a = or :, or is a command, or is in an option such as --requirepass.
  private static final Pattern LABELLED_VALUE =
      Pattern.compile(
          "((?i:"
              + LABEL
              + ")\\w{0,20}[\"']?\\s?[=:]|\\b(?:AUTH|HELLO)\\b"
              + "|(?<!\\w)--?[\\w.-]{0,40}(?i:pass|"
              + LABEL
              + ")[\\w-]{0,20}).+");

  private Credentials() {}

  /** Whether the text has a word that goes with a credential. */
  public static boolean mayBeIn(String text) {
    return ANY_LABEL.matcher(text).find();
  }

  /**
   * A message without the user and password of any URL, and cut off where a credential may begin.
   */
  public static String removeFrom(String message) {
    return LABELLED_VALUE
        .matcher(USER_INFO.matcher(message).replaceAll("://…@"))
        .replaceAll("$1 …");
  }
}
