package dev.beforehand.explore.system;

import dev.beforehand.faults.run.Move.Kind;
import java.util.Arrays;

/**
 * The {@link PackedMove}s that are enabled in a state. Their order decides which of the shortest
 * counterexamples is found.
 */
final class MoveList {
  int size;
  private int[] moves = new int[16];

  int get(int index) {
    return moves[index];
  }

  void add(Kind kind, int process, int peer, int position) {
    add(PackedMove.of(kind, process, peer, position));
  }

  void add(int move) {
    if (size == moves.length) {
      moves = Arrays.copyOf(moves, 2 * size);
    }
    moves[size++] = move;
  }
}
