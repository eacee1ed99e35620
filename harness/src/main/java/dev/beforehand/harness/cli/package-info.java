/**
 * The command line: one class for each command, and {@link dev.beforehand.harness.cli.Main}, which
 * calls them.
 */
@NullMarked
package dev.beforehand.harness.cli;

import org.jspecify.annotations.NullMarked;
