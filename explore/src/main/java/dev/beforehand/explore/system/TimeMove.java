package dev.beforehand.explore.system;

import dev.beforehand.faults.run.Move.Kind;

/**
 * The moves of discrete time in which no process takes a step. Each is packed as a {@link
 * Kind#NOTE}.
 */
enum TimeMove {
  /** Time passes, up to the next tick or deadline. */
  ADVANCE,
  /** The process's deadlines may pass, until its next step. */
  PAUSE,
  /** The messages from the peer to the process may take any time, from now on. */
  DELAY,
  /**
   * The argument is a mask of processes. Messages between them and the rest may take any time,
   * until one arrives.
   */
  PARTITION,
  /** The process's clock jumps. The argument picks one of {@link DiscreteTime#jump}. */
  JUMP,
  /** The process's timers run fast if the argument is 0, or else slow, from now on. */
  DRIFT;

  private static final TimeMove[] ALL = values();

  @SuppressWarnings("EnumOrdinal") // No packed move outlives its search.
  int packed(int process, int peer, int argument) {
    return PackedMove.of(Kind.NOTE, process, peer, argument << 3 | ordinal());
  }

  static TimeMove of(int move) {
    return ALL[PackedMove.detail(move) & 7];
  }

  static int argument(int move) {
    return PackedMove.detail(move) >> 3;
  }
}
