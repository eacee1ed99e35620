/**
 * The workloads {@code g-set} and {@code set}: clients add elements, and none is lost. Start at
 * {@link dev.beforehand.workloads.set.GrowOnlySets}.
 */
@NullMarked
package dev.beforehand.workloads.set;

import org.jspecify.annotations.NullMarked;
