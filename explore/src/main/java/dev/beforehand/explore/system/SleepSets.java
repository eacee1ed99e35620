package dev.beforehand.explore.system;

import java.util.Arrays;

/**
 * Sleep sets (Godefroid, 1990), which spare the search moves that can only lead to states that it
 * has. Steps of different processes commute, so a step that was listed before the one taken, by
 * another process, <em>sleeps</em> until its own process moves.
 *
 * <p>The search finds each state by the first of its shortest paths, in the order of the listed
 * moves. A path that ends in a sleeping step is not that one, since the step could have come
 * earlier. So the states, their order and their paths are the same as without this. A set is a
 * mask, with one bit for each link into a process, one for its client's calls and one for its
 * timers.
 */
final class SleepSets {
  private final int nodes;
  private final int bitsEach;
  private final boolean enabled;
  private final boolean callsCommute;

  SleepSets(StateSchema schema) {
    nodes = schema.nodes;
    bitsEach = nodes + 2;
    // The counts of busy steps and of lone requests depend on the order of steps.
    enabled =
        nodes * bitsEach <= Long.SIZE && schema.maxBusySteps == 0 && !schema.tracksLoneRequests;
    callsCommute = Arrays.stream(schema.monitors).allMatch(InvariantMonitor.class::isInstance);
  }

  /**
   * The bit of a plain step, or 0 for a move that is a fault or counts against a bound on timers.
   */
  long bitOf(int move) {
    int index =
        switch (PackedMove.kind(move)) {
          case DELIVER ->
              PackedMove.detail(move) == 0 && (move & PackedMove.KEEP_COPY) == 0
                  ? PackedMove.peer(move)
                  : -1;
          case REQUEST, RELEASE -> nodes;
          case TIMER -> (move & (PackedMove.EARLY | PackedMove.TIMEOUT)) == 0 ? nodes + 1 : -1;
          default -> -1;
        };
    return enabled && index >= 0 ? 1L << (PackedMove.process(move) * bitsEach + index) : 0;
  }

  /**
   * The steps that sleep after a plain one.
   *
   * @param covered those that slept before it, or were listed before it
   * @param changesCall whether it began or ended a client's call or hold, whose order a monitor
   *     sees
   */
  long after(int move, long covered, boolean changesCall) {
    return changesCall && !callsCommute
        ? 0
        : covered & ~(((1L << bitsEach) - 1) << (PackedMove.process(move) * bitsEach));
  }
}
