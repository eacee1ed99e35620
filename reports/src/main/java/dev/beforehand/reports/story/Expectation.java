package dev.beforehand.reports.story;

/** Whether a protocol promises a property under the faults of a run. */
public enum Expectation {
  /** It promised the property, so a violation is a surprise. */
  PROMISED,
  /** It said that the property may fail. */
  NOT_PROMISED,
  /** There is no protocol to ask, as for a recorded history. */
  UNSTATED
}
