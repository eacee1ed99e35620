/** The built-in workloads. {@link Workloads} makes them. */
@NullMarked
package dev.beforehand.impl.workloads;

import org.jspecify.annotations.NullMarked;
