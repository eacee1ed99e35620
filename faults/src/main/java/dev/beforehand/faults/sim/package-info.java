/**
 * The deterministic discrete-event simulator. {@code SimulatedCluster} holds the processes and
 * links, and makes the moves that it is given. The moves come from {@code ScenarioScheduler}, which
 * draws them from a scenario's seed, or from {@code ScheduleReplayer}, which reads them from an
 * earlier run. {@code ReactiveScheduler} adds the faults that are chosen during a run, each {@code
 * ReactiveTechnique} in its own way. {@code Simulator} is the entry point.
 */
@NullMarked
package dev.beforehand.faults.sim;

import org.jspecify.annotations.NullMarked;
