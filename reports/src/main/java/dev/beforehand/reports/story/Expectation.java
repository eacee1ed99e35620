package dev.beforehand.reports.story;

/** What a protocol said beforehand of a property under some faults. */
public enum Expectation {
  /** It promised the property, so a violation is a surprise. */
  PROMISED,
  /** It said that the property may fail. */
  NOT_PROMISED,
  /** There is no protocol to ask, as for a recorded history. */
  UNSTATED
}
