/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.explore.process;

import org.jspecify.annotations.NullMarked;
