package dev.beforehand.explore.process;

/** A fact about a step or a state on which a verdict rests. Sets of them are bit masks. */
public enum Observation {
  /** A handler throws, never returns, or breaks a rule of the protocol API. */
  HANDLER_FAILS,
  /** A handler reads physical time. */
  READS_TIME,
  /** The clock's stamps depend on physical time. */
  CLOCK_READS_TIME,
  /** A handler's result depends on a stamp, in a search that leaves them out. */
  READS_STAMP,
  /** An event has a stamp. */
  STAMPED,
  /** A stamp is not above that of the process's last event, or that of the message. */
  STAMP_NOT_RISING,
  /** A vector keeps its own entry, or raises another that it has not heard of. */
  INEXACT_VECTOR,
  /** A request succeeds. For a lock, that is also a {@link #GRANT}. */
  ANSWER,
  GRANT,
  /** A request fails that must succeed when it is alone. */
  REQUEST_FAILS,
  /** A grant comes during another hold, or does not follow causally from its release. */
  TWO_HOLDERS,
  /** A request is granted while an earlier one waits. It is excused if that one then fails. */
  OVERTAKING,
  /** A request that was overtaken is granted, or waits for ever. */
  OVERTAKEN,
  /** A process waits, and nothing more is obliged to happen. */
  DEADLOCK,
  /** An answer comes with a fencing token or a global clock's stamp. */
  NUMBERED,
  UNNUMBERED,
  /** A token or a global clock's stamp is given out twice, or is too small. */
  NUMBER_NOT_RISING,
  /** No order of the operations so far fits the model. */
  NOT_LINEARIZABLE,
  /** A step can draw more sequences of random numbers than are tried. */
  TOO_MANY_DRAWS,
  /** A timer is set that is not due at once. */
  TIMER,
  /** A timer runs out. */
  TIMER_FIRES,
  /** A process waits, and only timers are left, which have run out many times to no avail. */
  TIMEOUTS_EXHAUSTED,
  /** A step leaves the clock as it was, so a state might recur. */
  CLOCK_UNCHANGED,
  /** A process waits while steps go on and on. */
  POSSIBLE_LIVELOCK,
  /** A process reaches a state that the protocol's {@code isWithinBounds} rejects. */
  OUT_OF_BOUNDS,
  /** At the horizon a process waits, and only timers are left. */
  WAITS_AT_HORIZON,
  /** After all else has ended, a client that asks alone is served. */
  LONE_GRANT,
  /**
   * After all else has ended, each client asks alone, again and again, and is refused; or they
   * cannot take all permits.
   */
  REFUSES_ALL,
  /** A bound keeps a fault, an early timer or the passing of time from happening. */
  CUT_BY_FAULTS,
  /** It is the bound on early timers or, in discrete time, which has none, the horizon. */
  CUT_BY_TIME,
  CUT_BY_DELAY,
  CUT_BY_HOLD;

  /** The most invariants of one search. */
  public static final int MAX_INVARIANTS = 32;

  /** The observations of a step that has no next state. */
  public static final long FATAL =
      HANDLER_FAILS.bit | READS_TIME.bit | CLOCK_READS_TIME.bit | READS_STAMP.bit;

  /** This constant in a mask. The bits above those of the constants are the user's invariants. */
  @SuppressWarnings("EnumOrdinal") // No mask outlives its search.
  public final long bit = 1L << ordinal();

  /** The bit which says that the invariant with this index is false. */
  public static long ofInvariant(int index) {
    return 1L << (Long.SIZE - MAX_INVARIANTS + index);
  }
}
