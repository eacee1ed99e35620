/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.harness.search;

import org.jspecify.annotations.NullMarked;
