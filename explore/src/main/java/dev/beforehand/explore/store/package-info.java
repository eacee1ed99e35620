/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.explore.store;

import org.jspecify.annotations.NullMarked;
