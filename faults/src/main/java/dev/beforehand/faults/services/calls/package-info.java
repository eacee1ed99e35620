/**
 * Any call through a real driver. A {@code CallSession} makes and records the calls: those of a
 * {@code SingleCall}, which is compared with an uncut one, or of a workload. {@code CallCaseRunner}
 * plays cuts and failovers, and {@code CallPlanRunner} random plans.
 */
@NullMarked
package dev.beforehand.faults.services.calls;

import org.jspecify.annotations.NullMarked;
