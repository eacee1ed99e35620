/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.histories.util;

import org.jspecify.annotations.NullMarked;
