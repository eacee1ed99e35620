/** JMH benchmarks of checking and searching. */
@NullMarked
package dev.beforehand.benchmarks;

import org.jspecify.annotations.NullMarked;
