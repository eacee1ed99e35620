/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.diagram;

import org.jspecify.annotations.NullMarked;
