/**
 * Drawing without a browser, and with no knowledge of histories. A {@code Canvas} collects shapes
 * ({@code SvgPaths}) and text ({@code TextStyle}), keeps labels apart, and yields a {@code Drawing}
 * for a template to write out.
 */
@NullMarked
package dev.beforehand.reports.svg;

import org.jspecify.annotations.NullMarked;
