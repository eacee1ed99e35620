/**
 * What all pages share: their frame, the inlined styles and script ({@code PageAssets}), and safe
 * links ({@code PageLinks}, {@code Download}).
 */
@NullMarked
package dev.beforehand.reports.html;

import org.jspecify.annotations.NullMarked;
