package dev.beforehand.explore.system;

import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.InputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A {@link Move} in one int. From the lowest bit: its kind, process and peer in four bits each, a
 * flag, and a detail, which is the position of a message or a call, or the id of a timer.
 */
final class PackedMove {
  /** No move: the start, or for an observation, the state itself. */
  static final int NONE = -1;

  /** Added to a delivery or a duplicate: a copy of the message stays, and may arrive later. */
  static final int KEEP_COPY = 1 << 12;

  /** Added to a timer, which has no peer, if it counts against the bound on early timers. */
  static final int EARLY = 1 << 8;

  /** Added to a timer if it counts against the bound on timeouts. */
  static final int TIMEOUT = 1 << 9;

  /** Added to a request that is made alone, after all else has ended. */
  static final int LONE = 1 << 12;

  // In place of a kind: the other bits are the id of a move together with its random numbers.
  private static final int DRAWING = 14;

  private static final int MAX_TIMERS = 1 << 19;
  private static final Kind[] KINDS = Kind.values();

  private PackedMove() {}

  @SuppressWarnings("EnumOrdinal") // No packed move outlives its search.
  static int of(Kind kind, int process, int peer, int detail) {
    return kind.ordinal() | process << 4 | peer << 8 | detail << 13;
  }

  static int timer(int process, int id) {
    if (id >= MAX_TIMERS) {
      throw new InputException("the model checker takes at most " + MAX_TIMERS + " timer names");
    }
    return of(Kind.TIMER, process, 0, id);
  }

  static int drawing(int id) {
    return DRAWING | id << 4;
  }

  static boolean isDrawing(int move) {
    return (move & 15) == DRAWING;
  }

  static int drawingId(int move) {
    return move >>> 4;
  }

  static Kind kind(int move) {
    return KINDS[move & 15];
  }

  static boolean isLoneRequest(int move) {
    return kind(move) == Kind.REQUEST && (move & LONE) != 0;
  }

  static int process(int move) {
    return (move >> 4) & 15;
  }

  static int peer(int move) {
    return (move >> 8) & 15;
  }

  static int detail(int move) {
    return move >>> 13;
  }

  /**
   * The moves that make the simulator follow a path from the start, one for each, without times.
   */
  static List<Move> toMoves(List<Integer> path, TransitionCache transitions) {
    List<Move> moves = new ArrayList<>();
    Set<Integer> down = new HashSet<>();
    Map<List<Integer>, PendingDuplicates> links = new HashMap<>();
    for (int move : path) {

      Kind kind = kind(move);
      int process = process(move);

      int detail = detail(move);
      boolean keep = (move & KEEP_COPY) != 0;
      PendingDuplicates copies =
          links.computeIfAbsent(List.of(peer(move), process), any -> new PendingDuplicates());
      if (kind == Kind.CRASH) {
        down.add(process);
      } else if (kind == Kind.RESTART) {
        down.remove(process);
      } else if (kind == Kind.DELIVER && !down.contains(process)) {
        copies.deliver(keep);
      } else if (kind == Kind.DUPLICATE) {
        detail = copies.deliverAgain(detail, keep);
      }
      moves.add(
          kind == Kind.TIMER
              ? Move.timer(process, transitions.timerName(detail))
              : Move.between(kind, process, peer(move), detail));
    }
    return moves;
  }

  /**
   * Translates between two names for a copy on a link: the search uses its place among the pending
   * copies, and the simulator the number of deliveries since its original.
   */
  private static final class PendingDuplicates {
    private final List<Integer> kept = new ArrayList<>();
    private int delivered;

    void deliver(boolean keep) {
      delivered++;
      if (keep) {
        kept.add(delivered);
      }
    }

    int deliverAgain(int position, boolean keep) {
      return delivered - (keep ? kept.get(position) : kept.remove(position));
    }
  }
}
