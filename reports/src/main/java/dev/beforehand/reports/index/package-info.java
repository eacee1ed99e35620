/**
 * The index of all results, as tables of property against fault. Callers supply {@code IndexRow}s,
 * {@code IndexTable} groups them, and {@code CellStatus} decides what each cell may claim.
 */
@NullMarked
package dev.beforehand.reports.index;

import org.jspecify.annotations.NullMarked;
