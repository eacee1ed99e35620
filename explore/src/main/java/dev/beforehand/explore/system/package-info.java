/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.explore.system;

import org.jspecify.annotations.NullMarked;
