/**
 * The whole execution as data, which a page's script lets the reader browse and search. {@code
 * BrowsableEvents} decides how much of it fits, and writes it.
 */
@NullMarked
package dev.beforehand.reports.browse;

import org.jspecify.annotations.NullMarked;
