/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.harness.real;

import org.jspecify.annotations.NullMarked;
