/** The workload {@code echo}: each call returns its argument. */
@NullMarked
package dev.beforehand.workloads.echo;

import org.jspecify.annotations.NullMarked;
