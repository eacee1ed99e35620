/**
 * Workloads that bring their own properties, each in a folder. Start at {@link
 * dev.beforehand.workloads.WorkloadDefinition}.
 */
@NullMarked
package dev.beforehand.workloads;

import org.jspecify.annotations.NullMarked;
