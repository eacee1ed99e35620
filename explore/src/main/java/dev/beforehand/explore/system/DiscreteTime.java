package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.LocalTransition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.explore.system.NanosList.NanosInterner;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.step.Input.Simple;
import java.time.Duration;
import java.util.Arrays;

/**
 * The part of a state that discrete time adds, and how steps change it: a deadline for each timer,
 * hold and message, the time itself, and the faults that bend it. {@link TimeRules} lets time pass.
 *
 * <p>Deadlines are exact, and are kept as the time that is left. Only a scope with a horizon knows
 * the time since the start; any other knows that since the last tick, so its states recur.
 */
final class DiscreteTime {
  /** How many jumps a clock can make: back or forward, by a tick or by the longest timer. */
  static final int JUMPS = 4;

  // The places in the list of a process's clock.
  static final int OFFSET = 0;
  static final int DRIFT = 1;
  // A drift is -1 or 1. Under a bound it bends the timers of one step, and is then multiplied by
  // this.
  private static final int SPENT = 2;

  final long tick;
  final long maxDelay;
  final long maxHold;
  final long horizon;
  final long idleStart;

  // The first of one slot for each process or link. The lists of timers are indexed by their ids.
  final int timers;
  final int holds;
  final int clocks;
  final int messages;

  /** The slot of a list with the time in its first place. */
  final int now;

  /** For each receiver, the slot of a mask of the senders whose messages are delayed. */
  final int delayed;

  // The slots of a mask of paused processes, and of one side of a partition.
  final int paused;
  final int partition;

  /**
   * The slot of a flag that something has happened. Until then, time passes only for the idle
   * start.
   */
  final int begun;

  private final long maxClockError;
  private final StateSchema schema;
  private final int nodes;
  private final NanosInterner[] interners;

  DiscreteTime(StateSchema schema) {
    this.schema = schema;
    nodes = schema.nodes;
    Bounds bounds = schema.scope.bounds();
    tick = bounds.get(Bound.TICK);
    maxDelay = bounds.get(Bound.MAX_DELAY);
    maxHold = bounds.get(Bound.MAX_HOLD);
    horizon = bounds.get(Bound.HORIZON);
    maxClockError =
        schema.scope.traits().maxClockError().map(Duration::toNanos).orElse(Bounds.UNLIMITED);
    idleStart = bounds.has(Bound.IDLE_START) ? bounds.get(Bound.IDLE_START) : 0;
    NanosInterner[] all = new NanosInterner[3 * nodes + nodes * nodes + 1];
    Arrays.setAll(all, any -> new NanosInterner());
    interners = all;
    timers = schema.internedSlots(all.length, index -> all[index].lists);
    holds = timers + nodes;
    clocks = holds + nodes;
    messages = clocks + nodes;
    now = messages + nodes * nodes;
    int everyone = (1 << nodes) - 1;
    delayed = schema.boundedSlots(nodes, delays() ? everyone : 0);
    paused = schema.boundedSlots(1, schema.scope.has(FaultKind.PAUSE) ? everyone : 0);
    partition = schema.boundedSlots(1, schema.scope.has(FaultKind.PARTITION) ? everyone : 0);
    begun = schema.boundedSlots(1, horizon == Bounds.UNLIMITED ? 0 : 1);
  }

  /** Whether a link can be slow. A message that others overtake is late too. */
  boolean delays() {
    return schema.scope.has(FaultKind.DELAY) || schema.scope.has(FaultKind.REORDER);
  }

  boolean boundsSkew() {
    return maxClockError != Bounds.UNLIMITED;
  }

  /** How far a clock is off after a jump. Under a bound, the long jumps go right to it. */
  long jumped(long offset, int index) {
    long length = index < 2 ? tick : boundsSkew() ? 2 * maxClockError : schema.scope.longestNanos();
    return Math.max(
        -maxClockError, Math.min(maxClockError, offset + (index % 2 == 0 ? -length : length)));
  }

  NanosList list(int slot, int id) {
    return interners[slot - timers].lists.get(id);
  }

  NanosList list(int slot, ParentState state) {
    return list(slot, state.get(slot));
  }

  NanosList list(int slot, SuccessorBuffer draft) {
    return list(slot, draft.get(slot));
  }

  /** The time in a draft. */
  long now(SuccessorBuffer draft) {
    return list(now, draft).getOrZero(0);
  }

  /** How far a process's clock is off in a draft. */
  long offset(int process, SuccessorBuffer draft) {
    return list(clocks + process, draft).getOrZero(OFFSET);
  }

  /** Whether a partition with this side lies between two processes. */
  static boolean separates(int side, int one, int other) {
    return ((side >> one ^ side >> other) & 1) != 0;
  }

  void onSend(int from, int to, SuccessorBuffer draft) {
    if (hasDeadlines(from, to, draft)) {
      int slot = messages + schema.link(from, to);
      NanosList deadlines = list(slot, draft);
      draft.set(slot, deadlines.with(deadlines.size(), maxDelay).id);
    }
  }

  /** A message leaves its link. If it arrives across a partition, that has healed. */
  void onTake(int from, int to, int position, boolean arrives, SuccessorBuffer draft) {
    if (hasDeadlines(from, to, draft)) {
      int slot = messages + schema.link(from, to);
      draft.set(slot, list(slot, draft).without(position).id);
    }
    if (arrives) {
      onArrival(from, to, draft);
    }
  }

  void onArrival(int from, int to, SuccessorBuffer draft) {
    if (separates(draft.get(partition), from, to)) {
      draft.set(partition, 0);
    }
  }

  /** A message to oneself needs no deadline, as it is always due. */
  private boolean hasDeadlines(int from, int to, SuccessorBuffer draft) {
    return from != to && maxDelay != Bounds.UNLIMITED && (draft.get(delayed + to) & 1 << from) == 0;
  }

  /** Forgets the messages to a process that is gone for good, and its clock. */
  void onGone(int process, SuccessorBuffer draft) {
    for (int from = 0; from < nodes; from++) {
      draft.set(messages + schema.link(from, process), 0);
    }
    draft.set(clocks + process, 0);
  }

  /** A process that has read the time at its start may count from there. */
  void onStart(ParentState root, SuccessorBuffer draft) {
    draft.set(begun, 0);
    for (LocalState unstarted : root.processes) {
      LocalTransition start = unstarted.lookup(TransitionCache.input(Simple.START));
      if (start != null && start.shows(Observation.READS_TIME)) {
        draft.set(begun, 1);
      }
    }
  }

  /** Ends any pause of the process, and gives it the deadlines that follow from its step. */
  void onStep(int process, LocalTransition step, SuccessorBuffer draft) {
    draft.set(paused, draft.get(paused) & ~(1 << process));
    draft.set(begun, horizon == Bounds.UNLIMITED ? 0 : 1);
    updateTimers(process, step, draft);
    if (step.shows(Observation.GRANT) && !ClientMoves.areAlone(schema, draft)) {
      draft.set(holds + process, list(holds + process, 0).with(0, holdLimit(step)).id);
      if (maxHold < step.leaseNanos()) {
        draft.observe(Observation.CUT_BY_HOLD.bit);
      }
    } else if (step.phase() != Phase.HOLDING) {
      draft.set(holds + process, 0);
    }
  }

  private void updateTimers(int process, LocalTransition step, SuccessorBuffer draft) {
    NanosList deadlines = list(timers + process, draft);
    NanosList clock = list(clocks + process, draft);
    long sign = clock.getOrZero(DRIFT) % SPENT;
    if (sign != 0 && boundsSkew() && !step.timers().isEmpty()) {
      draft.set(clocks + process, clock.with(DRIFT, sign * SPENT).id);
    }
    for (int i = 0; i < step.timers().size(); i++) {
      LocalTransition.TimerSetting setting = step.timers().get(i);
      long drift =
          sign * Math.min(maxClockError, (long) (setting.nanos() * ScenarioGenerator.MAX_DRIFT));
      deadlines = deadlines.with(setting.timer(), setting.nanos() + drift);
    }
    if (deadlines.size() > 0) {
      LocalState after = schema.transitions.statesOf(process).get(step.next());
      for (int timer = deadlines.size() - 1; timer >= 0; timer--) {
        if (deadlines.get(timer) != NanosList.ABSENT && !after.hasTimer(timer)) {
          deadlines = deadlines.with(timer, NanosList.ABSENT);
        }
      }
    }
    draft.set(timers + process, deadlines.id);
  }

  private long holdLimit(LocalTransition grant) {
    return Math.max(0, Math.min(maxHold, grant.leaseNanos()));
  }

  /**
   * The holders whose holds can last past this instant, and so overlap one that begins now. A
   * release and a grant in one instant are no overlap.
   */
  int lastingHolders(ParentState parent) {
    int lasting = 0;
    for (int holder = 0; holder < nodes; holder++) {
      if ((parent.holders & 1 << holder) != 0
          && (list(holds + holder, parent).least > 0 || (parent.get(paused) & 1 << holder) != 0)) {
        lasting |= 1 << holder;
      }
    }
    return lasting;
  }

  /** The holders whose holds pass their limits if so much time passes, as a pause allows. */
  int overdueHolders(ParentState parent, long nanos) {
    int overdue = 0;
    for (int rest = parent.holders; rest != 0; rest &= rest - 1) {
      int holder = Integer.numberOfTrailingZeros(rest);
      overdue |= list(holds + holder, parent).least < nanos ? 1 << holder : 0;
    }
    return overdue;
  }

  /** An estimate of the memory that the lists take. */
  long bytes() {
    return 400L * Arrays.stream(interners).mapToLong(interner -> interner.lists.size()).sum();
  }
}
