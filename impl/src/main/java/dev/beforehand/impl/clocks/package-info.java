/**
 * The reference clocks: {@link LamportClock}, {@link VectorClock}, {@link HybridClock} and, as a
 * counterexample, {@link WallClock}. {@link ProcessClock} lets an application use any of them and
 * record its history. {@link TimestampOracle} is a protocol for one global clock.
 */
@NullMarked
package dev.beforehand.impl.clocks;

import org.jspecify.annotations.NullMarked;
