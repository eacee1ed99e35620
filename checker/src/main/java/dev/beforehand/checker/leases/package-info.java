/**
 * The properties of a lock service whose grants expire. When two clients hold one lock, {@link
 * SingleGrant} says whether the service is at fault and {@link WithinLease} whether a client is,
 * both by the rules of {@link LeaseTimeline}. {@link NoLostUpdate} says whether the guarded
 * resource came to harm, and {@link StuckLock} whether the lock stayed taken with no holder.
 */
@NullMarked
package dev.beforehand.checker.leases;

import org.jspecify.annotations.NullMarked;
