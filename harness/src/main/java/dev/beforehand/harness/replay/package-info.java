/**
 * The replay file, which saves the schedule of a simulated failure, and the running of it again.
 */
@NullMarked
package dev.beforehand.harness.replay;

import org.jspecify.annotations.NullMarked;
