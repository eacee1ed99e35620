/** Arbitraries for jqwik. Only this package needs jqwik on the class path. */
@NullMarked
package dev.beforehand.harness.jqwik;

import org.jspecify.annotations.NullMarked;
