/**
 * Linearizability: whether a history's operations can be put in one order that respects real time
 * and that a sequential model allows. {@link Linearizable} is the property, {@link Model} is what a
 * user writes, and {@code models.Models} has the built-in ones. A violation comes with a {@link
 * LinearizabilityWitness}.
 */
@NullMarked
package dev.beforehand.checker.linear;

import org.jspecify.annotations.NullMarked;
