/** The deterministic simulator, and the replay of its schedules. */
@NullMarked
package dev.beforehand.faults.sim;

import org.jspecify.annotations.NullMarked;
