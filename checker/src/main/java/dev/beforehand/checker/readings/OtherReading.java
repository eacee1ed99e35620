package dev.beforehand.checker.readings;

import dev.beforehand.checker.Finding;
import java.util.function.Supplier;

/**
 * Another reasonable way to read a history.
 *
 * @param condition a clause that follows "if"
 * @param remedy how the user settles the question
 * @param finding what the property gives then
 */
record OtherReading(String condition, String remedy, Supplier<Finding> finding) {}
