package dev.beforehand.harness.shrink;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.run.Move;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Schedule;
import dev.beforehand.faults.sim.ScheduleEditor;
import dev.beforehand.faults.sim.ScheduleEditor.Match;
import dev.beforehand.faults.sim.ScheduleReplayer;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shortens one schedule: cuts it at the violation, then drops moves, faults and processes. */
final class ScheduleShrinker {
  private final StepFunction function;
  private final ShrinkPredicate predicate;
  private final long workLimit;
  private ScheduleReplayer replay;
  private Run best;
  // Of the best run, once it is needed.
  private @Nullable ScheduleEditor editor;

  ScheduleShrinker(StepFunction function, ShrinkPredicate predicate, Run run, long work) {
    this.function = function;
    this.predicate = predicate;
    this.workLimit = predicate.work() + work;
    ScheduleReplayer exact = new ScheduleReplayer(function, Header.NONE, predicate.mode());
    this.replay = predicate.allowsCut() ? exact : exact.settling();
    this.best = run;
  }

  Run shrink() {
    if (predicate.restsOnLengthOf(best)) {
      return best;
    }
    if (predicate.allowsCut()) {
      cut();
    }
    // Dropping a move delays a message or a release, which a timed protocol may assume away.
    if (predicate.restsOnTime(best)) {
      return best;
    }
    Run paced = replay.paced().run(schedule());
    if (predicate.isMetBy(paced)) {
      replay = replay.paced();
      best = paced;
    }
    Run before;
    do {
      before = best;
      dropProcesses();
      if (replay.isPaced()) {
        dropWithEffects(Match.BY_ORIGIN, move -> move.kind() != Move.Kind.DELIVER);
        dropWithEffects(Match.BY_LABEL, move -> true);
      }
      dropChunks();
      healFaults();
      if (replay.isPaced() && ShrinkPredicate.SIMPLER.compare(best, before) == 0) {
        dropPairs();
      }
    } while (ShrinkPredicate.SIMPLER.compare(best, before) < 0);
    return best;
  }

  /** Finds, by halving, the shortest beginning that shows the violation. */
  private void cut() {
    Schedule whole = schedule();
    int low = 0;
    int high = whole.moves().size() + 1;
    while (low < high) {
      int middle = (low + high) / 2;
      Run run = replay.run(whole.withMoves(whole.moves().subList(0, middle)));
      if (stillFails(run)) {
        best = run;
        high = middle;
      } else {
        low = middle + 1;
      }
    }
  }

  /** Drops chunks of the moves that pass a test, and keeps the others on their messages. */
  private void dropWithEffects(Match match, Predicate<Move> test) {
    for (int size = Math.max(1, indicesOf(test).length / 2); size > 0; size /= 2) {
      for (int end = indicesOf(test).length; end > 0 && hasWorkLeft(); end -= size) {
        int[] indices = indicesOf(test);
        int to = Math.min(end, indices.length);
        BitSet dropped = new BitSet();
        Arrays.stream(indices, Math.max(0, to - size), to).forEach(dropped::set);
        attemptWithout(dropped::get, match);
      }
    }
  }

  /**
   * Drops a timer or call together with one other move. Often neither can go alone, as when one
   * timeout undoes what another did.
   */
  private void dropPairs() {
    for (int first = 0; first < moves().size(); first++) {
      for (int second = 0;
          second < moves().size() && hasWorkLeft() && startsSomething(first);
          second++) {
        int one = first;
        int other = second;
        if (other > one || !startsSomething(other)) {
          attemptWithout(index -> index == one || index == other, Match.BY_LABEL);
        }
      }
    }
  }

  private boolean startsSomething(int index) {
    return index < moves().size() && moves().get(index).kind() != Move.Kind.DELIVER;
  }

  private int[] indicesOf(Predicate<Move> test) {
    List<Move> moves = moves();
    return IntStream.range(0, moves.size()).filter(i -> test.test(moves.get(i))).toArray();
  }

  private void attemptWithout(IntPredicate dropped, Match match) {
    if (editor == null) {
      editor = new ScheduleEditor(function, schedule());
    }
    Run dry = editor.without(dropped, match);
    predicate.count(dry);
    List<Move> left = requireNonNull(dry.schedule()).moves();
    if (left.size() < moves().size()) {
      attempt(schedule().withMoves(left));
    }
  }

  private boolean hasWorkLeft() {
    return predicate.work() < workLimit;
  }

  private void dropChunks() {
    for (int size = Math.max(1, moves().size() / 2);
        size > 0;
        size = size > 4 ? size / 2 : size - 1) {
      int stride = size > 4 ? size : 1;
      for (int end = moves().size(); end > 0 && hasWorkLeft(); end -= stride) {
        List<Move> moves = new ArrayList<>(moves());
        int to = Math.min(end, moves.size());
        // A note stands for a fault that other moves still show, so it stays.
        if (moves.subList(Math.max(0, to - size), to).removeIf(m -> m.kind() != Move.Kind.NOTE)) {
          attempt(schedule().withMoves(moves));
        }
      }
    }
  }

  /** Tries each lost or overtaking message as an ordinary delivery. */
  private void healFaults() {
    for (int i = 0; i < moves().size() && hasWorkLeft(); i++) {
      Move move = moves().get(i);
      if (move.kind() == Move.Kind.LOSE
          || (move.kind() == Move.Kind.DELIVER && move.position() > 0)) {
        List<Move> moves = new ArrayList<>(moves());
        moves.set(
            i,
            Move.between(Move.Kind.DELIVER, move.process(), move.peer(), 0)
                .at(move.time())
                .withDraws(move.draws()));
        attempt(schedule().withMoves(moves));
      }
    }
  }

  private void dropProcesses() {
    if (moves().stream().anyMatch(move -> move.kind() == Move.Kind.NOTE)) {
      // A note names processes in its text, so they must keep their numbers.
      return;
    }
    for (int gone = schedule().nodes() - 1;
        gone >= 0 && predicate.allowsProcesses(schedule().nodes() - 1);
        gone--) {
      List<Move> moves = new ArrayList<>();
      for (Move move : moves()) {
        move.without(gone).ifPresent(moves::add);
      }
      attempt(
          new Schedule(
              schedule().nodes() - 1,
              moves,
              0,
              Ending.UNSETTLED,
              false,
              false,
              schedule().firstDraws(),
              schedule().startNanos()));
    }
  }

  private void attempt(Schedule candidate) {
    if (hasWorkLeft()) {
      Run run = replay.run(candidate);
      if (stillFails(run)
          && !predicate.restsOnTime(run)
          && ShrinkPredicate.SIMPLER.compare(run, best) < 0) {
        best = run;
        editor = null;
      }
    }
  }

  private boolean stillFails(Run run) {
    return predicate.isMetBy(run)
        && (!predicate.canBeExcused()
            || predicate.isMetBy(replay.settling().run(requireNonNull(run.schedule()))));
  }

  private Schedule schedule() {
    return requireNonNull(best.schedule());
  }

  private List<Move> moves() {
    return schedule().moves();
  }
}
