package dev.beforehand.explore.system;

import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A {@link Move} in one int: its kind, process and peer, and a position or a timer's number. */
public final class PackedMove {
  /** No move: the start, or for a sign, the state itself. */
  static final int NONE = -1;

  /** Added to a delivery or a duplicate: a copy of the message stays, and may arrive later. */
  static final int KEEP_COPY = 1 << 12;

  private static final Kind[] KINDS = Kind.values();

  private PackedMove() {}

  static int of(Kind kind, int process) {
    return of(kind, process, 0, 0);
  }

  @SuppressWarnings("EnumOrdinal") // No choice outlives its search.
  static int of(Kind kind, int process, int peer, int detail) {
    return kind.ordinal() | process << 4 | peer << 8 | detail << 13;
  }

  /** The moves that make the simulator follow a path from the start. */
  public static List<Move> toMoves(List<Integer> path, TransitionCache transitions) {
    List<Move> moves = new ArrayList<>();
    Set<Integer> down = new HashSet<>();
    Map<List<Integer>, PendingDuplicates> links = new HashMap<>();
    for (int choice : path) {
      if (choice == NONE) {
        continue;
      }
      Kind kind = KINDS[choice & 15];
      int process = (choice >> 4) & 15;
      int peer = (choice >> 8) & 15;
      int detail = choice >>> 13;
      boolean keep = (choice & KEEP_COPY) != 0;
      PendingDuplicates copies =
          links.computeIfAbsent(List.of(peer, process), any -> new PendingDuplicates());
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
              : Move.between(kind, process, peer, detail));
    }
    return moves;
  }

  /** The search names a copy by its place among the copies, and a move by how long ago it came. */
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
