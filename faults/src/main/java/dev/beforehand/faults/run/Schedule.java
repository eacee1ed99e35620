package dev.beforehand.faults.run;

import dev.beforehand.histories.Ending;
import java.util.List;

/**
 * The moves of one simulated run, from which it can be replayed without a random generator.
 *
 * @param events how many events the moves gave
 * @param ending how the run ended; a replay checks this before it believes it
 * @param restsOnTime whether the protocol set a timer, read its physical clock or is timed, so that
 *     moves cannot be dropped or retimed without breaking what it may assume
 * @param exactClocks whether {@code now()} is just the move's time and skew, as in the model
 *     checker, and does not gain a nanosecond for each event of an instant
 * @param firstDraws the random numbers that the processes get as they start, before the first move
 * @param startNanos what the physical clocks show at the start
 */
public record Schedule(
    int nodes,
    List<Move> moves,
    int events,
    Ending ending,
    boolean restsOnTime,
    boolean exactClocks,
    List<Integer> firstDraws,
    long startNanos) {
  /** A schedule whose physical clocks start at the usual time. */
  public Schedule(
      int nodes,
      List<Move> moves,
      int events,
      Ending ending,
      boolean restsOnTime,
      boolean exactClocks,
      List<Integer> firstDraws) {
    this(
        nodes,
        moves,
        events,
        ending,
        restsOnTime,
        exactClocks,
        firstDraws,
        ActiveFaults.EPOCH_NANOS);
  }

  /** A schedule with the simulator's own clocks. */
  public Schedule(int nodes, List<Move> moves, int events, Ending ending, boolean restsOnTime) {
    this(nodes, moves, events, ending, restsOnTime, false, List.of());
  }

  /** Other moves, which are not known to settle. */
  public Schedule withMoves(List<Move> others) {
    return new Schedule(
        nodes, others, 0, Ending.UNSETTLED, restsOnTime, exactClocks, firstDraws, startNanos);
  }
}
