/**
 * Turns verdicts and histories into text, HTML and SVG. {@link dev.beforehand.reports.HtmlReport}
 * and {@link dev.beforehand.reports.TextReport} are the entry points. There are three kinds of
 * report: the story of one history ({@code story}, drawn by {@code diagram}), the index of all
 * results ({@code index}), and a latency benchmark ({@code bench}).
 */
@NullMarked
package dev.beforehand.reports;

import org.jspecify.annotations.NullMarked;
