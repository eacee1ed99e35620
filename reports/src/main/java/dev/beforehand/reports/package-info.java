/** Verdict and history in; text, HTML and SVG out. */
@NullMarked
package dev.beforehand.reports;

import org.jspecify.annotations.NullMarked;
