/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.checker.linear.search;

import org.jspecify.annotations.NullMarked;
