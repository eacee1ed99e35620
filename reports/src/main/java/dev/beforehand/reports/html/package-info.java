/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.html;

import org.jspecify.annotations.NullMarked;
