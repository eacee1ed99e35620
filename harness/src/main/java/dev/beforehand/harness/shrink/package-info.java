/**
 * Makes a failing simulated run as small as it can: first its scenario, then its schedule. Start at
 * {@link dev.beforehand.harness.shrink.Shrinker}.
 */
@NullMarked
package dev.beforehand.harness.shrink;

import org.jspecify.annotations.NullMarked;
