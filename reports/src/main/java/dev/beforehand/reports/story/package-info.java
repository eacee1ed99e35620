/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.reports.story;

import org.jspecify.annotations.NullMarked;
