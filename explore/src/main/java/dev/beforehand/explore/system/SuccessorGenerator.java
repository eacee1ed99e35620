package dev.beforehand.explore.system;

import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.explore.store.SuccessorBuffer;
import java.time.Duration;
import java.util.Optional;

/**
 * Expands states: for each, it lists the enabled moves, shows it to the monitors, and makes the
 * moves. It is for one thread at a time.
 */
public final class SuccessorGenerator {
  /** The successors of the states that were expanded last. */
  public final SuccessorBuffer successors;

  private final StateSchema schema;
  private final ParentState parent;
  private final MoveList moves = new MoveList();
  private final EnabledMoves enabled;
  private final MoveApplier applier;
  private final SleepSets sleepSets;

  public SuccessorGenerator(StateSchema schema, BitLayout layout) {
    this.schema = schema;
    this.sleepSets = new SleepSets(schema);
    this.successors = new SuccessorBuffer(layout);
    this.parent = new ParentState(schema, layout);
    ClientMoves clients = new ClientMoves(schema, parent);
    TimeRules rules = schema.time == null ? null : new TimeRules(schema, schema.time, parent);
    this.enabled = new EnabledMoves(schema, parent, clients, rules, moves);
    this.applier = new MoveApplier(schema, parent, clients, rules, successors);
  }

  /** Makes the successors of the queue's states from one index up to another. */
  public void expand(StateQueue queue, int from, int to) {
    successors.clear();
    for (int index = from; index < to; index++) {
      parent.moveTo(queue, index);
      if (index == StateQueue.ROOT) {
        applier.start();
      } else {
        expandParent(queue.sleepSetOf(index));
      }
    }
    successors.sortByShard();
  }

  private void expandParent(long asleep) {
    long observed = enabled.list();
    for (PropertyMonitor monitor : schema.monitors) {
      observed |= monitor.onState(parent, observed);
    }
    successors.observations.record(observed, StateQueue.edge(parent.index, PackedMove.NONE));
    long covered = asleep;
    for (int i = 0; i < moves.size; i++) {
      int move = moves.get(i);
      long bit = sleepSets.bitOf(move);
      if ((asleep & bit) == 0) {
        int first = successors.size();
        applier.apply(move);
        successors.setSleepSets(
            first, bit == 0 ? 0 : sleepSets.after(move, covered, applier.changedCall));
        covered |= bit;
      }
    }
  }

  /** The edge whose handler has run for too long, if any. Another thread asks once in each poll. */
  public Optional<Long> abandonIfStuck(Duration limit) {
    return applier.heartbeat.abandonIfStuck(limit);
  }
}
