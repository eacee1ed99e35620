/**
 * What keeps a recorded history's verdict from resting on a guess. {@link ReadingReview} judges it
 * again under {@link OtherReadings}, and with its {@link UnexplainedFields} in other roles.
 */
@NullMarked
package dev.beforehand.checker.readings;

import org.jspecify.annotations.NullMarked;
