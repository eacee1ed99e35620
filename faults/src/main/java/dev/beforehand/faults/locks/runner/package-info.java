/**
 * Runs clients of a real lock service under faults, and records the history. {@code LockRunner} is
 * the entry point, and {@code LockRun} is one run.
 *
 * <p>Each {@code ClientWorker} takes the lock, increments the {@code GuardedCounter} and releases,
 * over and over, through proxies of its own. Meanwhile {@code LockFaultInjector} carries out a
 * {@code LockFaultPlan} or a user's script, and {@code LockRunRecorder} records everything on one
 * clock.
 */
@NullMarked
package dev.beforehand.faults.locks.runner;

import org.jspecify.annotations.NullMarked;
