package dev.beforehand.explore.system;

import dev.beforehand.faults.run.Move;
import java.util.List;

/**
 * A path of the search, as the moves that make the simulator follow it.
 *
 * @param timed whether the moves have times, skews, and notes of the faults that bent time
 * @param loneRequests how many of its last requests were made alone, after all else had ended
 */
public record RunOfModel(int nodes, List<Move> moves, boolean timed, int loneRequests) {

  /** The run of a path of packed moves. */
  public static RunOfModel of(List<Integer> packed, StateSchema schema) {
    List<Integer> path = packed.stream().filter(move -> move != PackedMove.NONE).toList();
    List<Move> moves = PackedMove.toMoves(path, schema.transitions);
    DiscreteTime time = schema.time;
    return new RunOfModel(
        schema.nodes,
        time == null ? moves : new PathTimer(schema, time).time(path, moves),
        time != null,
        (int) path.stream().filter(PackedMove::isLoneRequest).count());
  }
}
