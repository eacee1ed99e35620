/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.checker.locks;

import org.jspecify.annotations.NullMarked;
