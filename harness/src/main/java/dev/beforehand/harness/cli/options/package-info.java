/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.harness.cli.options;

import org.jspecify.annotations.NullMarked;
