/** Histories in the formats that other tools open. */
@NullMarked
package dev.beforehand.reports.export;

import org.jspecify.annotations.NullMarked;
