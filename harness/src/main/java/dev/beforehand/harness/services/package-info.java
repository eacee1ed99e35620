/**
 * Tests of real services through their drivers. Start at {@code CallExperiment} for any call, or
 * {@code ElectionExperiment} for a leader election. They share {@code ServiceExperiment} with
 * locks.
 */
@NullMarked
package dev.beforehand.harness.services;

import org.jspecify.annotations.NullMarked;
