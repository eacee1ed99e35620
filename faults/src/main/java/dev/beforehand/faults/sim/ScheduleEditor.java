package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.StepFunction;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Leaves moves out of a schedule in which time plays no part, and keeps the others on their
 * messages. A move names its message by its place on the link, so with one message more or less,
 * each later move would take another. As in DEMi (Scott and others, NSDI 2016), a move here looks
 * for its message, and is left out too if that was never sent.
 */
public final class ScheduleEditor {
  /** How a move knows its message. */
  public enum Match {
    /** It is the one that the same move sent. */
    BY_ORIGIN,
    /** It is the first on its link with the same label, even if another move has sent it. */
    BY_LABEL
  }

  /** The {@code number}th message that a move of the whole schedule sent on a link. */
  private record Origin(int move, int from, int to, int number) {}

  private record Taken(Origin origin, String label) {}

  private final StepFunction function;
  private final Schedule whole;
  private final @Nullable Taken[] taken;
  private final Map<Origin, Integer> takers = new HashMap<>();

  /** An editor of this schedule, which it replays once. */
  public ScheduleEditor(StepFunction function, Schedule whole) {
    this.function = function.withNodes(whole.nodes());
    this.whole = whole;
    this.taken = new Taken[whole.moves().size()];
    Replay replay = new Replay();
    for (int i = 0; i < taken.length; i++) {
      Move move = whole.moves().get(i);
      if (takesMessage(move) && replay.cluster.allows(move.at(replay.cluster.time()))) {
        SentMessage message = replay.inFlight(move).get(move.position());
        Origin origin = replay.origin(message, move.process());
        taken[i] = new Taken(origin, message.label());
        takers.put(origin, i);
      }
      replay.make(i, move);
    }
  }

  private static boolean takesMessage(Move move) {
    return move.kind() == Kind.DELIVER || move.kind() == Kind.LOSE;
  }

  /**
   * A dry run of the moves that are left. A message that is in the way of one is delivered first.
   */
  public Run without(IntPredicate dropped, Match match) {
    Replay replay = new Replay();
    for (int i = 0; i < taken.length; i++) {
      Move move = whole.moves().get(i);
      Taken wanted = taken[i];
      if (dropped.test(i)) {
        continue;
      }
      if (wanted == null) {
        replay.make(i, move);
        continue;
      }
      List<SentMessage> link = replay.inFlight(move);
      int position = 0;
      while (position < link.size()
          && !(match == Match.BY_LABEL
              ? link.get(position).label().equals(wanted.label())
              : replay.origin(link.get(position), move.process()).equals(wanted.origin()))) {
        position++;
      }
      if (position < link.size()) {
        boolean inOrder = move.kind() == Kind.DELIVER && move.position() == 0;
        for (SentMessage ahead : link.subList(0, inOrder ? position : 0)) {
          int taker = takers.getOrDefault(replay.origin(ahead, move.process()), -1);
          replay.make(
              taker, taker < 0 ? move : takingAt(whole.moves().get(taker), Kind.DELIVER, 0));
        }
        replay.make(i, takingAt(move, move.kind(), inOrder ? 0 : position));
      }
    }
    return replay.cluster.finish(Ending.UNSETTLED);
  }

  private static Move takingAt(Move move, Kind kind, int position) {
    return Move.between(kind, move.process(), move.peer(), position).withDraws(move.draws());
  }

  /** One dry run, which knows the origin of each message. */
  private final class Replay implements SimulatedCluster.EffectListener {
    final SimulatedCluster cluster =
        new SimulatedCluster(function, Header.NONE, SimulationMode.DRY, this);
    private final IdentityHashMap<SentMessage, Origin[]> origins = new IdentityHashMap<>();
    private final Map<Origin, Integer> sent = new HashMap<>();
    private int current = -1;

    Replay() {
      cluster.startAgain(whole.firstDraws());
    }

    /** Makes what is the move of this index in the whole schedule, if it can be made. */
    void make(int index, Move move) {
      Move paced = ScheduleReplayer.pace(cluster, move);
      current = index;
      if (cluster.allows(paced)) {
        cluster.make(paced);
      }
    }

    @Override
    public void onSend(int from, int to, SentMessage message) {
      int number = sent.merge(new Origin(current, from, to, 0), 1, Integer::sum);
      origins.computeIfAbsent(message, any -> new Origin[whole.nodes()])[to] =
          new Origin(current, from, to, number);
    }

    Origin origin(SentMessage message, int to) {
      return requireNonNull(origins.get(message))[to];
    }

    List<SentMessage> inFlight(Move move) {
      return List.copyOf(cluster.link(move.peer(), move.process()).inFlight);
    }
  }
}
