/** The workload {@code lin-kv}: the clients of registers, as Maelstrom has them. */
@NullMarked
package dev.beforehand.workloads.linkv;

import org.jspecify.annotations.NullMarked;
