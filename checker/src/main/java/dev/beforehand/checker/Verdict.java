package dev.beforehand.checker;

import java.util.Locale;

/** What a check says of a property. Nothing holds by default: what was not shown is unknown. */
public enum Verdict {
  HOLDS,
  UNKNOWN,
  VIOLATED;

  /** The verdict on both together: violated wins over unknown, and unknown over holds. */
  public Verdict and(Verdict other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
