/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.explore;

import org.jspecify.annotations.NullMarked;
