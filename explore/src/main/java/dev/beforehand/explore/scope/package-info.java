/**
 * What a search of the model checker covers. {@code ExplorationSettings} is what the user asked
 * for, and {@code ExplorationScope} one scope, with a value in {@code Bounds} for each {@code
 * Bound}.
 */
@NullMarked
package dev.beforehand.explore.scope;

import org.jspecify.annotations.NullMarked;
