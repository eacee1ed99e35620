package dev.beforehand.explore.system;

import dev.beforehand.explore.scope.Bound;
import dev.beforehand.faults.run.Move;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A path of the search, as the moves that make the simulator follow it.
 *
 * @param timed whether the moves have times, skews, and notes of the faults that bent time
 * @param outrunsMessages whether a timer fires while a message is on its way, in a scope that sets
 *     no limit to delays
 * @param loneRequests how many of its last requests were made alone, after all else had ended
 * @param firstDraws the random numbers that the processes get as they start
 */
public record ExploredRun(
    int nodes,
    List<Move> moves,
    boolean timed,
    boolean outrunsMessages,
    int loneRequests,
    List<Integer> firstDraws) {

  /** The run of a path of packed moves. */
  public static ExploredRun of(List<Integer> packed, StateSchema schema) {
    PackedPath path = PackedPath.of(packed, schema);
    List<Move> plain = PackedMove.toMoves(path.moves(), schema.transitions);
    List<Move> moves =
        IntStream.range(0, plain.size())
            .mapToObj(i -> plain.get(i).withDraws(path.draws().get(i)))
            .toList();
    DiscreteTime time = schema.time;
    return new ExploredRun(
        schema.nodes,
        time == null ? moves : new PathTimer(schema, time, path).time(moves),
        time != null,
        !schema.scope.bounds().has(Bound.MAX_DELAY) && PathWalk.outrunsMessages(schema, path),
        (int) path.moves().stream().filter(PackedMove::isLoneRequest).count(),
        path.firstDraws());
  }
}
