package dev.beforehand.faults.sim;

import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.RunDoubt;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Step;
import dev.beforehand.impl.step.StepFunction;
import java.util.List;
import java.util.Optional;

/**
 * Makes the moves of a schedule again. Impossible moves are left out, and the run is then
 * {@linkplain Run#doubt incomplete}. Whether the run has settled is worked out afresh, so a
 * protocol that has changed is never blamed for a message that the old schedule does not deliver.
 */
public record ScheduleReplayer(
    StepFunction function,
    Header header,
    SimulationMode mode,
    boolean isPaced,
    boolean isSettling) {
  private static final int MAX_SETTLING_MOVES = 100_000;

  public ScheduleReplayer(StepFunction function, Header header, SimulationMode mode) {
    this(function, header, mode, false, false);
  }

  /**
   * A replay that ignores the moves' times, skews and notes: each comes a millisecond after the one
   * before, or when its timer is due.
   */
  public ScheduleReplayer paced() {
    return new ScheduleReplayer(function, header, mode, true, isSettling);
  }

  /** A replay that goes on after the last move, to deliver all messages and release all holds. */
  public ScheduleReplayer settling() {
    return new ScheduleReplayer(function, header, mode, isPaced, true);
  }

  public Run run(Schedule schedule) {
    CrashAhead ahead = new CrashAhead(schedule.moves());
    SimulatedCluster cluster =
        new SimulatedCluster(function.withNodes(schedule.nodes()), header, mode, ahead);
    if (schedule.exactClocks()) {
      cluster.useExactClocks();
    }
    cluster.startClocksAt(schedule.startNanos());
    cluster.startAgain(schedule.firstDraws());
    int skipped = 0;
    boolean finishing = false;
    boolean converged = true;
    int[] finalCallsMade = new int[schedule.nodes()];
    for (Move given : schedule.moves()) {
      if (given.kind() == Move.Kind.FINAL_CALL && !finishing) {
        finishing = true;
        settle(cluster);
        converged = isQuiet(cluster);
      }
      ahead.next++;
      if (isPaced && given.kind() == Move.Kind.NOTE) {
        continue;
      }
      Move move = isPaced ? pace(cluster, given) : given;
      if (cluster.allows(move)) {
        cluster.make(move);
        if (move.kind() == Move.Kind.FINAL_CALL) {
          finalCallsMade[move.process()] = move.position() + 1;
        }
      } else {
        skipped++;
      }
    }
    settle(cluster);
    converged &= makeFinalCalls(cluster, finalCallsMade);
    boolean exact =
        skipped == 0 && !isPaced && !isSettling && cluster.events() == schedule.events();
    Run run =
        cluster.finish(
            // Only in the very same run is it known that the system had time to converge.
            converged || exact ? ending(cluster, schedule.ending(), exact) : Ending.UNSETTLED);
    String doubt =
        "%d of the %d moves could not be made, so the protocol has changed since they were saved"
            .formatted(skipped, schedule.moves().size());
    return skipped == 0
        ? run
        : new Run(
            run.history(), run.schedule(), RunDoubt.incomplete(doubt), run.trace(), run.counts());
  }

  /** Cuts a step short if the next move is a crash within it. */
  private static final class CrashAhead implements SimulatedCluster.EffectListener {
    private final List<Move> moves;
    private int next;

    CrashAhead(List<Move> moves) {
      this.moves = moves;
    }

    @Override
    public int outputsBeforeCrash(int process, Step step, int outputs) {
      Move move = next < moves.size() ? moves.get(next) : null;
      return move != null && move.kind() == Move.Kind.CRASH && move.process() == process
          ? move.position()
          : 0;
    }
  }

  private void settle(SimulatedCluster cluster) {
    for (int i = 0; isSettling && i < MAX_SETTLING_MOVES && !cluster.hasFailed(); i++) {
      Optional<Move> fair = cluster.nextFairMove();
      if (fair.isEmpty()) {
        break;
      }
      cluster.make(pace(cluster, fair.get()));
    }
  }

  /** Makes the final calls that the schedule lacks, if it can, and says whether none is left. */
  private boolean makeFinalCalls(SimulatedCluster cluster, int[] made) {
    for (int process = 0; process < made.length; process++) {
      while (!cluster.anyIs(Phase.WAITING)) {
        Move call = pace(cluster, Move.between(Move.Kind.FINAL_CALL, process, 0, made[process]++));
        if (!cluster.allows(call)) {
          break;
        }
        if (!isSettling || !isQuiet(cluster)) {
          return false;
        }
        cluster.make(call);
        settle(cluster);
      }
    }
    return true;
  }

  private static boolean isQuiet(SimulatedCluster cluster) {
    return cluster.nextFairMove().isEmpty() && !cluster.hasTimers();
  }

  static Move pace(SimulatedCluster cluster, Move move) {
    long time = cluster.time() + Durations.MILLISECOND;
    long due = move.kind() == Move.Kind.TIMER ? cluster.dueAt(move.process(), move.timer()) : 0;
    return move.at(due == Long.MAX_VALUE ? time : Math.max(time, due));
  }

  private Ending ending(SimulatedCluster cluster, Ending saved, boolean exact) {
    boolean quiet = isQuiet(cluster);
    if (!isSettling && saved.state() != Ending.State.SETTLED) {
      // A flood, or retries that never ended, can only be claimed of the very same run.
      return exact && !quiet ? saved : Ending.UNSETTLED;
    }
    if (exact && saved.patience() != null) {
      // The clients asked alone and were refused, which the checker verifies from the events.
      return saved;
    }
    boolean served = !cluster.anyIs(Phase.WAITING) && !cluster.anyIs(Phase.HOLDING);
    return quiet || served ? Ending.SETTLED : Ending.UNSETTLED;
  }
}
