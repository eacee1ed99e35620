/**
 * Fits scenarios to one protocol. {@code TimeScales} learns the lengths of its timers and leases
 * from pilot runs, {@code FittedScenarios} draws each seed's scenario at those scales, and {@code
 * FaultAimer} times faults by the steps of a dry run. {@code SearchEffort} says which share of the
 * seeds goes to {@code ReactiveScenarios} instead.
 */
@NullMarked
package dev.beforehand.faults.fit;

import org.jspecify.annotations.NullMarked;
