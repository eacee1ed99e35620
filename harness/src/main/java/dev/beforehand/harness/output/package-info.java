/**
 * Writes a test's files. Every kind of test hands its outcome to {@link
 * dev.beforehand.harness.output.ReportWriter}, which writes through an {@link
 * dev.beforehand.harness.output.OutputFolder}.
 */
@NullMarked
package dev.beforehand.harness.output;

import org.jspecify.annotations.NullMarked;
