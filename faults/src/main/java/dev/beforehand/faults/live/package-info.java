/**
 * Runs a system that is not ours in real time. Start with {@code LiveRun}, which keeps the time,
 * carries out a plan from {@code LivePlans} and waits for the end. {@code LiveClients} plays the
 * workload and decides when the run is over. All that is particular to programs or to a real lock
 * is in their {@code Deployment}. {@code FaultTracker} and {@code ProcessGroup} serve our own nodes
 * too.
 */
@NullMarked
package dev.beforehand.faults.live;

import org.jspecify.annotations.NullMarked;
