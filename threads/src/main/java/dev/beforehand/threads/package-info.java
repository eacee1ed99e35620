/**
 * Runs unchanged Java deterministically: its threads, monitors, clocks, random numbers and static
 * fields. Start at {@code SimulatedJvm}.
 */
@NullMarked
package dev.beforehand.threads;

import org.jspecify.annotations.NullMarked;
