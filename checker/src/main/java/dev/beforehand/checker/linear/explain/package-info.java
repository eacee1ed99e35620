/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.checker.linear.explain;

import org.jspecify.annotations.NullMarked;
