/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.index;

import org.jspecify.annotations.NullMarked;
