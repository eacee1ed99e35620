/** The replay file, which saves the schedule of a simulated failure. */
@NullMarked
package dev.beforehand.harness.replay;

import org.jspecify.annotations.NullMarked;
