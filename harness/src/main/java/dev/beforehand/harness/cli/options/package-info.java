/** Groups of options that several commands share. */
@NullMarked
package dev.beforehand.harness.cli.options;

import org.jspecify.annotations.NullMarked;
