package dev.beforehand.explore.process;

/** Something that a search can come upon, in a step or a state, and that bears on a verdict. */
public enum Observation {
  HANDLER_FAILS,
  /** The protocol or the clock looks at physical time, which the search does not model. */
  READS_TIME,
  STAMPED,
  /** A stamp is not above that of the process's last event, or that of the message. */
  STAMP_NOT_RISING,
  /** A vector keeps its own entry, or raises another that it has not heard of. */
  INEXACT_VECTOR,
  ANSWER,
  GRANT,
  REQUEST_FAILS,
  /** A grant comes during another hold, or with no word of its end. */
  TWO_HOLDERS,
  /** A request is granted while an earlier one waits. It is excused if that one then fails. */
  OVERTAKING,
  /** A request that was overtaken is granted, or waits for ever. */
  OVERTAKEN,
  /** A process waits, and nothing more is obliged to happen. */
  DEADLOCK,
  NUMBERED,
  UNNUMBERED,
  /** A token or a global clock's stamp is given out twice, or is too small. */
  NUMBER_NOT_RISING,
  /** A timer is set that is not due at once. */
  TIMER,
  /** A process waits, and only timers are left, which have run out many times to no avail. */
  TIMEOUTS_EXHAUSTED,
  /** A step leaves the clock as it was, so a state might recur. */
  CLOCK_UNCHANGED,
  /** A process waits while steps go on and on. */
  POSSIBLE_LIVELOCK,
  OUT_OF_BOUNDS;

  /** The most invariants of one search. */
  public static final int MAX_INVARIANTS = 32;

  /** The signs after which the search cannot go on. */
  public static final long FATAL = HANDLER_FAILS.bit | READS_TIME.bit;

  /** Sets of signs are masks. The bits above those of the constants are the user's invariants. */
  @SuppressWarnings("EnumOrdinal") // No mask outlives its search.
  public final long bit = 1L << ordinal();

  public static long ofInvariant(int index) {
    return 1L << (Long.SIZE - MAX_INVARIANTS + index);
  }
}
