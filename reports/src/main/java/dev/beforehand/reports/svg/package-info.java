/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.svg;

import org.jspecify.annotations.NullMarked;
