/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.histories.json;

import org.jspecify.annotations.NullMarked;
