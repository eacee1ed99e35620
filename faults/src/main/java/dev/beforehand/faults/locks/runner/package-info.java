/**
 * Runs clients of a real lock service under a random plan or a script, and records the history.
 * {@code LockRunner} is the entry point, and {@code LockRun} is one run.
 *
 * <p>Each client takes the lock over and over, through a relay and proxies of its own. Meanwhile
 * {@code LockFaultInjector} applies the faults of a plan or of a user's script.
 */
@NullMarked
package dev.beforehand.faults.locks.runner;

import org.jspecify.annotations.NullMarked;
