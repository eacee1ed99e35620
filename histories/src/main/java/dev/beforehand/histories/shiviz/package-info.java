/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.histories.shiviz;

import org.jspecify.annotations.NullMarked;
