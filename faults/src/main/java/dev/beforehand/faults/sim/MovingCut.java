package dev.beforehand.faults.sim;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.EventQueue.PendingMove;
import dev.beforehand.histories.AppliedFault;
import dev.beforehand.impl.step.Input;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Cuts off or pauses a process that has just taken a rare kind of step, and heals the one before.
 * So one leader after another is elected and loses touch, as in figure 8 of the Raft paper. Without
 * such a step, the cut moves after about a timeout.
 */
final class MovingCut implements ReactiveTechnique {
  private final ReactiveRun run;
  private final List<FaultKind> kinds;
  // Whether the first steps of any kind move the cut, or else rare ones of half the kinds.
  private final boolean followsFirstSteps;
  private final int salt;
  // Whether, after half the kinds of step, the sender of its message is cut off instead.
  private final boolean cutsSenders;
  private final boolean cutsGroups;
  private final Int2IntOpenHashMap stepsOfKind = new Int2IntOpenHashMap();
  private final List<PendingMove> held = new ArrayList<>();
  // Its length is known only once it has healed.
  private @Nullable Fault cut;
  // The record of the cut, if it has held something back.
  private @Nullable AppliedFault note;

  MovingCut(ReactiveRun run, List<FaultKind> kinds) {
    this.run = run;
    this.kinds = kinds;
    this.followsFirstSteps = run.random.nextInt(3) == 0;
    this.salt = run.random.nextInt();
    this.cutsSenders = run.random.nextInt(3) == 0;
    this.cutsGroups = run.random.nextInt(4) < (run.servers > 3 ? 3 : 1);
  }

  @Override
  public void onStep(TracedStep step, int kind) {
    int count = stepsOfKind.addTo(kind, 1) + 1;
    double rarity = Math.min(0.8, (run.steps + 50) / (100.0 * count));
    double chance = followsFirstSteps ? 0.5 / count : ReactiveRun.isInHalf(kind, salt) ? rarity : 0;
    if (run.random.nextDouble() < chance) {
      run.setAlarm(step.time());
      moveTo(
          cutsSenders
                  && step.input() instanceof Input.Deliver cause
                  && ReactiveRun.isInHalf(kind, ~salt)
              ? cause.from()
              : step.process(),
          step.time());
    }
  }

  @Override
  public void onAlarm(long now) {
    moveTo(run.random.nextInt(run.scenario.nodes()), now);
  }

  private void moveTo(int process, long now) {
    FaultKind kind = run.any(kinds);
    Fault next = ReactiveRun.holding(kind, process, Fault.ANY, now, 0);
    if (kind != FaultKind.PAUSE) {
      List<Integer> group = cutsGroups ? drawGroup(process) : List.of(process);
      next = (group.size() > 1 ? next.on(Fault.ANY, Fault.ANY, group) : next).inBothDirections();
    }
    if (cut == null || !cut.during(now, 0).equals(next)) {
      heal(now);
      cut = next;
    }
  }

  /** The process with up to half of the servers, and with some of any clients that are apart. */
  private List<Integer> drawGroup(int process) {
    SortedSet<Integer> group = new TreeSet<>(List.of(process));
    int servers = run.random.nextInt(4) > 0 ? (run.servers - 1) / 2 : run.servers / 2;
    while (group.headSet(run.servers).size() < servers) {
      group.add(run.random.nextInt(run.servers));
    }
    for (int client = run.servers; client < run.scenario.nodes(); client++) {
      if (run.random.nextBoolean() && group.size() < run.scenario.nodes() - 1) {
        group.add(client);
      }
    }
    return List.copyOf(group);
  }

  @Override
  public boolean intercepts(PendingMove move) {
    if (cut == null || !stops(cut, move)) {
      return false;
    }
    if (cut.kind() == FaultKind.LOSS) {
      run.lose(move);
    } else if (cut.kind() == FaultKind.REORDER) {
      run.putOff(move, move.time + run.drawLength());
    } else {
      if (note == null) {
        note = run.note(until(cut, move.time), move.time);
      }
      run.queue.hold(move);
      held.add(move);
    }
    return true;
  }

  private static boolean stops(Fault cut, PendingMove move) {
    if (cut.kind() == FaultKind.PAUSE) {
      return move.process == cut.process() && move.kind != Kind.RESTART;
    }
    return move.kind == Kind.DELIVER
        && cut.covers(move.peer, move.process)
        && !(cut.kind() == FaultKind.REORDER && move.lagged);
  }

  @Override
  public void heal(long now) {
    if (cut != null && note != null) {
      run.cluster.amendNote(note, until(cut, now).applied(cut.startNanos(), now));
    }
    boolean timersWakeLast = run.scenario.bias().timersWakeLast();
    for (PendingMove move : held) {
      run.queue.resume(move, move.kind == Kind.TIMER && timersWakeLast ? now + 1 : now);
    }
    held.clear();
    cut = null;
    note = null;
  }

  private static Fault until(Fault cut, long end) {
    return cut.during(cut.startNanos(), end - cut.startNanos());
  }
}
