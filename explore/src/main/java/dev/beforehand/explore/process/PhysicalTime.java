package dev.beforehand.explore.process;

/**
 * When a step is taken, in a search that keeps physical time.
 *
 * @param nanos the true time since the start
 * @param offset how far the process's clock is off
 */
public record PhysicalTime(long nanos, long offset) {}
