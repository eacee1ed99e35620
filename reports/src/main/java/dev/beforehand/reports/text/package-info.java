/**
 * Helpers for all reports' text: {@code Wording} makes users' text safe and short, {@code DataText}
 * words their data, and {@code TextTable} aligns columns.
 */
@NullMarked
package dev.beforehand.reports.text;

import org.jspecify.annotations.NullMarked;
