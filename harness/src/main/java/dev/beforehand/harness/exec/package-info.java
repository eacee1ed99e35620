/**
 * Tests of a program in any language that speaks Maelstrom's protocol. Start with {@link
 * dev.beforehand.harness.exec.ExecExperiment}.
 */
@NullMarked
package dev.beforehand.harness.exec;

import org.jspecify.annotations.NullMarked;
