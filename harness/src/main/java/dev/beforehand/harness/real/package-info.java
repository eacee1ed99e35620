/** Starts the chosen runtime, and has the main class of each real process. */
@NullMarked
package dev.beforehand.harness.real;

import org.jspecify.annotations.NullMarked;
