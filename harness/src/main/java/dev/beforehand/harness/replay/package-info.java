/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.harness.replay;

import org.jspecify.annotations.NullMarked;
