/** Locks, counters and rate limiters on Redis, alone and with Sentinel. */
@NullMarked
package dev.beforehand.examples.locks.redis;

import org.jspecify.annotations.NullMarked;
