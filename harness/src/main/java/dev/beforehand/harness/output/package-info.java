/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.harness.output;

import org.jspecify.annotations.NullMarked;
