package dev.beforehand.explore.system;

import dev.beforehand.checker.Monitor;

/**
 * A monitor with its two bits among a search's observations.
 *
 * @param violated says that some run violates it
 * @param tested says that some run put it to the test
 */
public record ObservedMonitor(Monitor<?> monitor, long violated, long tested) {}
