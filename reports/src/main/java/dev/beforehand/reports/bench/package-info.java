/**
 * The report of a latency benchmark. {@code BenchReport} holds the measured {@code BenchPoint}s,
 * {@code BenchPlot} plots them, and {@code BenchCsv} writes them for a spreadsheet.
 */
@NullMarked
package dev.beforehand.reports.bench;

import org.jspecify.annotations.NullMarked;
