package dev.beforehand.checker;

import dev.beforehand.histories.InputException;

/** Something that a history can keep or break. One instance serves many threads at once. */
public interface Property {

  /** The name in reports and on the command line, such as {@code exclusion}. */
  String name();

  /** One line that says when the property holds. */
  default String description() {
    return name();
  }

  /**
   * Whether this is a safety property: once broken it stays broken, so a failing run may be cut at
   * its violation. Return true only if nothing that happens later could mend a violation: a
   * property that asks for something to happen in the end would fail on any run that is cut.
   */
  default boolean isSafety() {
    return false;
  }

  /** Whether to judge this history for this property when nobody named any. */
  default boolean appliesTo(Analysis analysis) {
    return false;
  }

  /**
   * Whether it judges operations of this name, which is in lower case. A recorded history with
   * operations that no property judges is unknown.
   */
  default boolean judges(String operation) {
    return true;
  }

  /**
   * Whether the verdict on a simulated run may rest on its sends and receipts. If no property's
   * does, a search does not record them.
   *
   * @param timed whether holds are compared in real time
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  default boolean readsMessages(boolean timed) {
    return true;
  }

  /**
   * Judges a history that has at least one event.
   *
   * @throws InputException if the history makes no sense for this property
   */
  Finding check(Analysis analysis);
}
