/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.checker.linear.models;

import org.jspecify.annotations.NullMarked;
