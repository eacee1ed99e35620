/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.bench;

import org.jspecify.annotations.NullMarked;
