/**
 * The model checker: a breadth-first search of every interleaving of a protocol's steps.
 *
 * <p>{@code Expander} holds the rules, that is, what may happen next in a state. {@code Sweep}
 * visits the states, and {@link dev.beforehand.harness.explore.Explorer} says what follows.
 */
@NullMarked
package dev.beforehand.harness.explore;

import org.jspecify.annotations.NullMarked;
