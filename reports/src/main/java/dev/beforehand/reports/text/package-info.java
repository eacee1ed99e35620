/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.text;

import org.jspecify.annotations.NullMarked;
