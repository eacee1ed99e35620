/**
 * The model checker's data structures, which know nothing of protocols.
 *
 * <p>A state is a row of small numbers, called slots, that {@code BitLayout} packs into a few
 * longs, called its key. {@code VisitedStateSet} holds the keys seen so far, {@code StateQueue} the
 * states in breadth-first order with their parents, and {@code SuccessorBuffer} those that one
 * thread has just made. {@code ConcurrentInterner} turns larger values into ids that fit a slot.
 */
@NullMarked
package dev.beforehand.explore.store;

import org.jspecify.annotations.NullMarked;
