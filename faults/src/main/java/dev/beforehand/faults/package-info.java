/** Fault plans and the runtimes that carry them out. */
@NullMarked
package dev.beforehand.faults;

import org.jspecify.annotations.NullMarked;
