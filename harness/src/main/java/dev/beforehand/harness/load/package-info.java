/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.harness.load;

import org.jspecify.annotations.NullMarked;
