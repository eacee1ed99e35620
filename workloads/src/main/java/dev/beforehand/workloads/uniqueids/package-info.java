/** The workload {@code unique-ids}: {@code generate} returns any value, and no two are equal. */
@NullMarked
package dev.beforehand.workloads.uniqueids;

import org.jspecify.annotations.NullMarked;
