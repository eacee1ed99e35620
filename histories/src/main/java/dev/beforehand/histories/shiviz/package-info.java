/**
 * Reads the vector-clock logs of ShiViz and GoVector. {@link ShiVizReader} finds the events with
 * the log's regular expression, and {@link ShiVizExecution} derives their causal order from their
 * clocks.
 */
@NullMarked
package dev.beforehand.histories.shiviz;

import org.jspecify.annotations.NullMarked;
