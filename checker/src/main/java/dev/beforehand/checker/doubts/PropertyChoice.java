package dev.beforehand.checker.doubts;

/** Who chose the properties to judge. The less the user said, the more is left in doubt. */
public enum PropertyChoice {
  /** The checker took those that the history can speak to. */
  INFERRED,
  /** The recorder listed them in the header. */
  HEADER,
  /** The user asked for these and no others. */
  CALLER
}
