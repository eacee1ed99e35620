package dev.beforehand.reports;

/**
 * A point on both axes of a diagram.
 *
 * @param place in the order of a {@link Chronicle}; a fraction lies between two events
 * @param time in nanoseconds, where the history has times
 */
record Moment(double place, long time) {}
