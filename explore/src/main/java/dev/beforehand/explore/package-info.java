/**
 * An explicit-state model checker: it tries every interleaving of a protocol's steps within bounds,
 * and gives for each property a proof or a shortest counterexample.
 *
 * <p>{@link dev.beforehand.explore.ModelChecker} is the entry point. It finds the {@code
 * Abstraction} that the protocol needs, and {@code BoundWidening} then checks ever larger scopes,
 * with the bounds of {@code BoundChoices}, into {@code ScopeResults}. {@code BoundedCheck} decides
 * which searches one scope needs. {@code BreadthFirstSearch} is one search, {@code CheckedProperty}
 * lists the properties that it covers, and {@code ExplorationVerdicts} says what follows from what
 * it observed. Below this package, {@code system} has the rules of the whole system, {@code
 * process} the steps of one process, {@code scope} the bounds, and {@code store} the data
 * structures. Each uses only those after it.
 */
@NullMarked
package dev.beforehand.explore;

import org.jspecify.annotations.NullMarked;
