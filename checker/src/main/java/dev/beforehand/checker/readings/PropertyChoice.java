package dev.beforehand.checker.readings;

/** Who chose the properties to judge. The less the user said, the more other readings count. */
public enum PropertyChoice {
  /** The checker took those that the history can speak to. */
  INFERRED,
  /** The recorder listed them in the header. */
  HEADER,
  /** The user asked for these and no others. */
  CALLER
}
