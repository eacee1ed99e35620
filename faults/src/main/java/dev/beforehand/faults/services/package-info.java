/**
 * What a user writes to test a real service beyond one lock on one server: a {@code CallClient}
 * adapts any call, an {@code ElectionClient} a leader election, and a {@code ServerCluster}
 * describes servers that fail over.
 *
 * <p>All three share their machinery with locks. {@code session} has the clients and servers of one
 * run, {@code cuts} the fault of one case, and {@code runner} the loops over cases and plans.
 * {@code calls} and {@code elections} say what their clients do.
 */
@NullMarked
package dev.beforehand.faults.services;

import org.jspecify.annotations.NullMarked;
