/**
 * The programs that {@code benchmarks/run.py} times. It compiles each against the jar of the
 * checkout that is measured.
 */
@NullMarked
package dev.beforehand.benchmarks;

import org.jspecify.annotations.NullMarked;
