/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.histories.jepsen;

import org.jspecify.annotations.NullMarked;
