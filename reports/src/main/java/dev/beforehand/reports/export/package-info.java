/**
 * Writes histories in the formats of other tools: {@code EdnWriter} for Jepsen and Knossos, and
 * {@code ShiVizWriter} for ShiViz.
 */
@NullMarked
package dev.beforehand.reports.export;

import org.jspecify.annotations.NullMarked;
