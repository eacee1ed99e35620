/** PLACEHOLDER. */
@NullMarked
package dev.beforehand.faults.locks.runner;

import org.jspecify.annotations.NullMarked;
