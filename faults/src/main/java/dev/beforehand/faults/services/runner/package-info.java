/**
 * Makes the runs of a real service, whatever its kind. A {@code CaseRunner} plays cuts and
 * failovers side by side. A {@code PlanRunner} makes one run under a random plan or a script, whose
 * faults a {@code FaultInjector} applies. Each kind of service extends both.
 */
@NullMarked
package dev.beforehand.faults.services.runner;

import org.jspecify.annotations.NullMarked;
