/**
 * The workloads {@code g-counter}, {@code pn-counter} and {@code counter}. Start at {@link
 * dev.beforehand.workloads.counter.Counters}.
 */
@NullMarked
package dev.beforehand.workloads.counter;

import org.jspecify.annotations.NullMarked;
