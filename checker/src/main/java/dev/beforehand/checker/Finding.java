package dev.beforehand.checker;

import java.util.List;

/**
 * The verdict on one property.
 *
 * @param violations the first {@link #MAX_SHOWN} violations
 * @param count how many were found in all
 * @param reason why the verdict is unknown; otherwise a remark on how it was reached, or empty
 */
public record Finding(Verdict verdict, List<Violation> violations, long count, String reason) {
  /** Violations past this many are only counted. */
  public static final int MAX_SHOWN = 5;

  private static final Finding HOLDS = new Finding(Verdict.HOLDS, List.of(), 0, "");

  public Finding {
    violations = List.copyOf(violations);
  }

  /** The first violation's summary, or else the reason. */
  public String summary() {
    return violations.isEmpty() ? reason : violations.get(0).summary();
  }

  public static Finding holds() {
    return HOLDS;
  }

  public static Finding unknown(String reason) {
    return new Finding(Verdict.UNKNOWN, List.of(), 0, reason);
  }

  public static Finding violated(Violation violation) {
    return new Finding(Verdict.VIOLATED, List.of(violation), 1, "");
  }
}
