/**
 * What users give the model checker: {@link dev.beforehand.harness.explore.Exploration} holds the
 * bounds and invariants, and an invariant judges a {@link dev.beforehand.harness.explore.Snapshot}.
 * The search itself is in the module {@code explore}.
 */
@NullMarked
package dev.beforehand.harness.explore;

import org.jspecify.annotations.NullMarked;
