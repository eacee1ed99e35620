package dev.beforehand.checker;

import java.util.List;

/**
 * The verdict on one property.
 *
 * @param violations the first {@link #MAX_SHOWN} violations
 * @param count how many were found in all
 * @param reason why the verdict is unknown; otherwise a remark on how it was reached, or empty
 */
public record Finding(
    Verdict verdict, List<Violation> violations, long count, String reason, Kind kind) {
  /** What a finding means for a test of many runs, beyond its verdict. */
  public enum Kind {
    PLAIN,
    /** Unknown, since the history had nothing to judge. Other runs can still show that it holds. */
    UNTESTED,
    /** Unknown, since an error ended the test. */
    ABORTED,
    /** Holds, but only just, as the reason tells. */
    NEAR_MISS,
    /** Holds, and the reason has figures of the history. */
    MEASURED
  }

  /** Violations past this many are only counted. */
  public static final int MAX_SHOWN = 5;

  private static final Finding HOLDS = new Finding(Verdict.HOLDS, List.of(), 0, "");

  public Finding {
    violations = List.copyOf(violations);
  }

  public Finding(Verdict verdict, List<Violation> violations, long count, String reason) {
    this(verdict, violations, count, reason, Kind.PLAIN);
  }

  /** The first violation's summary, or else the reason. */
  public String summary() {
    return violations.isEmpty() ? reason : violations.get(0).summary();
  }

  public static Finding holds() {
    return HOLDS;
  }

  /** The history has nothing for the property to judge, as with a lock that was never granted. */
  public static Finding untested(String reason) {
    return new Finding(Verdict.UNKNOWN, List.of(), 0, reason, Kind.UNTESTED);
  }

  /** The property holds, but the history came close to breaking it in this way. */
  public static Finding nearMiss(String remark) {
    return new Finding(Verdict.HOLDS, List.of(), 0, remark, Kind.NEAR_MISS);
  }

  /** The property holds, and the history shows these figures. */
  public static Finding measured(String figures) {
    return new Finding(Verdict.HOLDS, List.of(), 0, figures, Kind.MEASURED);
  }

  /** The history may hide a violation. One such run makes the verdict of a search unknown. */
  public static Finding unknown(String reason) {
    return new Finding(Verdict.UNKNOWN, List.of(), 0, reason);
  }

  public static Finding violated(Violation violation) {
    return new Finding(Verdict.VIOLATED, List.of(violation), 1, "");
  }
}
