/**
 * The clients of a real lock, which random plans, scripts and cuts all drive. Each {@code
 * ClientWorker} calls a user's adapter, increments the {@code GuardedCounter} while it holds the
 * lock, and records everything in its {@code LockSession}.
 */
@NullMarked
package dev.beforehand.faults.locks.client;

import org.jspecify.annotations.NullMarked;
