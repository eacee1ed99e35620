/**
 * Tests a clock or an id generator by itself. Start at {@link ClockExperiment}; the runs are made
 * in {@code faults.clocks}.
 */
@NullMarked
package dev.beforehand.harness.clocks;

import org.jspecify.annotations.NullMarked;
