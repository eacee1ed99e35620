/**
 * The transition system that the model checker searches: processes, the links between them, faults,
 * and the monitors that judge properties on the way.
 *
 * <p>{@code StateSchema} says what a state consists of. {@code EnabledMoves} lists what may happen
 * next, {@code MoveApplier} makes one such move, and each {@code PropertyMonitor} sees the states
 * and steps. {@code SuccessorGenerator} joins the three. {@code ClientMoves} plays the workload.
 * {@code DiscreteTime} and {@code TimeRules} add time, and {@code ExploredRun} turns a path into
 * moves of the simulator.
 */
@NullMarked
package dev.beforehand.explore.system;

import org.jspecify.annotations.NullMarked;
