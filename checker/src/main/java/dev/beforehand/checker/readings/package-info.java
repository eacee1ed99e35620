/**
 * What keeps a recorded history's verdict from resting on a guess. {@link ReadingReview} judges the
 * history again under each of its {@link OtherReadings}, and makes the verdict unknown if one
 * disagrees. {@link OperationCoverage} finds the operations that no property judges, and {@link
 * ReadingLine} says how the history was read.
 */
@NullMarked
package dev.beforehand.checker.readings;

import org.jspecify.annotations.NullMarked;
