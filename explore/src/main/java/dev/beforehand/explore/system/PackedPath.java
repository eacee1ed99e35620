package dev.beforehand.explore.system;

import java.util.ArrayList;
import java.util.List;

/**
 * A path of the search from the start.
 *
 * @param moves plain {@link PackedMove}s
 * @param draws the random numbers of each move
 * @param firstDraws those of the start
 */
record PackedPath(List<Integer> moves, List<List<Integer>> draws, List<Integer> firstDraws) {

  /** A move that draws, which an edge names by {@link PackedMove#drawing}. */
  record DrawingMove(int move, List<Integer> draws) {}

  /** The path of the moves on some edges, of which the first is the start. */
  static PackedPath of(List<Integer> edges, StateSchema schema) {
    List<Integer> moves = new ArrayList<>();
    List<List<Integer>> draws = new ArrayList<>();
    List<Integer> firstDraws = List.of();
    for (int edge : edges) {
      DrawingMove made =
          PackedMove.isDrawing(edge)
              ? schema.drawingMoves.get(PackedMove.drawingId(edge))
              : new DrawingMove(edge, List.of());
      if (made.move() != PackedMove.NONE) {
        moves.add(made.move());
        draws.add(made.draws());
      } else if (moves.isEmpty() && firstDraws.isEmpty()) {
        firstDraws = made.draws();
      }
    }
    return new PackedPath(moves, draws, firstDraws);
  }
}
