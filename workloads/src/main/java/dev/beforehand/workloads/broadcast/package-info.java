/**
 * Broadcast in any order, in causal order and in one total order, with a reference protocol for
 * each of the last two. Start at {@link dev.beforehand.workloads.broadcast.Broadcasts}.
 */
@NullMarked
package dev.beforehand.workloads.broadcast;

import org.jspecify.annotations.NullMarked;
