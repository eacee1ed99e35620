/**
 * Protocols with planted bugs, each with a correct version. {@link
 * dev.beforehand.benchmarks.planted.PlantedBugs} measures how soon the default search finds them.
 */
@NullMarked
package dev.beforehand.benchmarks.planted;

import org.jspecify.annotations.NullMarked;
