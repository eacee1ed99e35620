/**
 * Judges linearizability one event at a time, with no history. A {@link Linearizations} is all that
 * a search must remember of the operations so far, and {@link WorkloadModel} finds the model.
 */
@NullMarked
package dev.beforehand.explore.linear;

import org.jspecify.annotations.NullMarked;
