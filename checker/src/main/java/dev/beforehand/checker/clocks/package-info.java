/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.checker.clocks;

import org.jspecify.annotations.NullMarked;
