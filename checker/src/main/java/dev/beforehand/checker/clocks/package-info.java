/**
 * The properties of clocks: {@link ClockCondition} for the stamps of a logical clock, {@link
 * StampOrder} for those of a global one, {@link Monotonic} for ids, and {@link NearTime} for any
 * that tell a time. {@link MonotonicNumbers} is the rule that they share with fencing tokens.
 */
@NullMarked
package dev.beforehand.checker.clocks;

import org.jspecify.annotations.NullMarked;
