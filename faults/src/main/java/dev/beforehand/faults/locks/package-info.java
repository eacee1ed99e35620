/**
 * What a user writes to test a real lock service: a {@code LockClient} adapts the lock's driver,
 * and a {@code Script} may steer the clients and faults step by step. The package {@code runner}
 * makes the runs.
 */
@NullMarked
package dev.beforehand.faults.locks;

import org.jspecify.annotations.NullMarked;
