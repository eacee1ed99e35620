/**
 * Runs a clock or an id generator by itself. {@link ClockPlans} draws a {@link ClockPlan} from a
 * seed, {@link ClockRunner} carries it out on a {@link ClockSubject}, with each process in a
 * simulated JVM, and {@link ClockHistory} makes a history of the calls, with the bursts folded.
 */
@NullMarked
package dev.beforehand.faults.clocks;

import org.jspecify.annotations.NullMarked;
