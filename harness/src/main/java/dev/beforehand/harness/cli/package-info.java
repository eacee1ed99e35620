/** The command line. */
@NullMarked
package dev.beforehand.harness.cli;

import org.jspecify.annotations.NullMarked;
