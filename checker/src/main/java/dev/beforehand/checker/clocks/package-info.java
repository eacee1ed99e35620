/**
 * The properties of clocks: {@link ClockCondition} for the stamps of a logical clock, and {@link
 * StampOrder} for those of a global one. {@link MonotonicNumbers} is the rule that the latter
 * shares with fencing tokens.
 */
@NullMarked
package dev.beforehand.checker.clocks;

import org.jspecify.annotations.NullMarked;
