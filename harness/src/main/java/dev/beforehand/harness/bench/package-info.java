/** Measures locks under injected latency. */
@NullMarked
package dev.beforehand.harness.bench;

import org.jspecify.annotations.NullMarked;
