/**
 * What a user writes to test a real lock service: a {@code LockClient} adapts the lock's driver, a
 * {@code Cut} names one case of an exploration, and a {@code Script} may steer the clients and
 * faults step by step. The packages {@code cuts} and {@code runner} make the runs.
 */
@NullMarked
package dev.beforehand.faults.locks;

import org.jspecify.annotations.NullMarked;
