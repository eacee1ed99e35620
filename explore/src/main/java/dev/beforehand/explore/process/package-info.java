/**
 * The steps of a single process, as the model checker needs them. This is the only part of it that
 * calls the protocol.
 *
 * <p>{@code TransitionCache} gives each {@code LocalState} and message an id, and computes each
 * {@code LocalTransition} once. {@code DeterminismCheck} makes sure that once is enough. An {@code
 * Observation} is a fact about a step or a state on which a verdict rests.
 */
@NullMarked
package dev.beforehand.explore.process;

import org.jspecify.annotations.NullMarked;
