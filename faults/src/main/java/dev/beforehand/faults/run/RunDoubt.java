package dev.beforehand.faults.run;

/**
 * Why a run did not test what it was meant to. No run with a doubt shows that a property holds.
 *
 * @param reason a phrase for the user
 */
public record RunDoubt(Severity severity, String reason) {

  /** Whether the violations in the run's history still count. */
  public enum Severity {
    /** The run ended early or left something out, but a violation that it shows did happen. */
    INCOMPLETE,
    /** The machine broke the bounds on time that the protocol assumes, so no violation counts. */
    UNTRUSTED_TIMING
  }

  public static RunDoubt incomplete(String reason) {
    return new RunDoubt(Severity.INCOMPLETE, reason);
  }

  public static RunDoubt untrustedTiming(String reason) {
    return new RunDoubt(Severity.UNTRUSTED_TIMING, reason);
  }

  public boolean violationsCount() {
    return severity == Severity.INCOMPLETE;
  }
}
