package dev.beforehand.impl.clocks;

import java.time.Instant;

/**
 * A clock or an id generator that can say which time is in a stamp, for the property {@code
 * near-time}. UUIDs, instants, and numbers that rise in step with time are read without it.
 *
 * @param <S> the stamp or id
 */
public interface TellsTime<S> {
  /** The time in a stamp that this or another process was given. */
  Instant timeOf(S stamp);
}
