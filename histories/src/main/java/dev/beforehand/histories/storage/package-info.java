/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.histories.storage;

import org.jspecify.annotations.NullMarked;
