package dev.beforehand.impl;

import dev.beforehand.histories.Stamp;

/**
 * A logical clock, as functions from a process's last stamp to its next. It keeps no state of its
 * own, and gives stamps of one kind. In each method, {@code now} is the process's physical clock in
 * nanoseconds.
 */
public interface Clock {

  /** The stamp before a process's first event. It is below every stamp that an event can get. */
  Stamp initial();

  /** The stamp of a send or a local event. */
  Stamp tick(Stamp last, String process, long now);

  /** The stamp of the receipt of a message that {@code carried} a stamp. */
  Stamp receive(Stamp last, Stamp carried, String process, long now);

  /** Where the clock goes on after a restart, if the protocol stores it durably. */
  default Stamp restart(Stamp stored, long now) {
    return stored;
  }

  /** Whether the clock promises the clock condition however wrong the physical clocks are. */
  default boolean toleratesSkew() {
    return true;
  }
}
