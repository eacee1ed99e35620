/**
 * Draws a story. {@code SpaceTimeDiagram} shows histories with messages, and {@code
 * TimelineDiagram} shows operations against time. {@code PageFigure} gathers them for a page, and
 * {@code StandaloneSvg} for a file of its own.
 */
@NullMarked
package dev.beforehand.reports.diagram;

import org.jspecify.annotations.NullMarked;
