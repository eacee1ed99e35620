/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.impl.step;

import org.jspecify.annotations.NullMarked;
