/** Shrinking of simulated failures. */
@NullMarked
package dev.beforehand.harness.shrink;

import org.jspecify.annotations.NullMarked;
