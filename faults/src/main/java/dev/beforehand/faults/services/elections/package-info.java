/**
 * A leader election through its real library. An {@code ElectionSession} starts and stops the
 * candidates, and records what their callbacks tell. {@code ElectionCaseRunner} plays cuts and
 * failovers, and {@code ElectionPlanRunner} random plans.
 */
@NullMarked
package dev.beforehand.faults.services.elections;

import org.jspecify.annotations.NullMarked;
