package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move.Kind;

/**
 * Lists and makes the {@link TimeMove}s of a state. Time passes only while no deadline is due, and
 * stops at each tick and deadline. A pause, delay or partition lifts some deadlines. It makes no
 * difference until one of those is due, so it begins only then. It is for one thread at a time.
 */
final class TimeRules {
  /** How many times the longest timer or lease passes before each lone request. */
  private static final int LONE_WAIT = 4;

  private final StateSchema schema;
  private final DiscreteTime time;
  private final ParentState state;
  private final int nodes;

  TimeRules(StateSchema schema, DiscreteTime time, ParentState state) {
    this.schema = schema;
    this.time = time;
    this.state = state;
    this.nodes = schema.nodes;
  }

  /**
   * Lists the timers of a process that are due. After a pause, they fire in the order in which they
   * fell due.
   */
  void listDueTimers(int process, int flags, boolean allowed, MoveList moves) {
    NanosList deadlines = time.list(time.timers + process, state);
    if (!allowed || deadlines.least > 0) {
      return;
    }
    LocalState local = state.processes[process];
    for (int i = 0; i < local.dueTimers.length + local.laterTimers.length; i++) {
      int timer =
          i < local.dueTimers.length
              ? local.dueTimers[i]
              : local.laterTimers[i - local.dueTimers.length];
      if (deadlines.get(timer) == deadlines.least) {
        moves.add(PackedMove.timer(process, timer) | flags);
      }
    }
  }

  boolean isAtHorizon() {
    return now() >= time.horizon;
  }

  /** Lists the passing of time and its faults, and returns a mask of observations. */
  long list(int faultsLeft, MoveList moves) {
    boolean mayFault = faultsLeft > 0;
    boolean mayFaultTwice = faultsLeft > 1;
    int advance = TimeMove.ADVANCE.packed(0, 0, 0);
    long slack = slack(advance);
    if (mayFault && schema.scope.has(FaultKind.SKEW)) {
      listSkews(moves);
    }
    if (isAtHorizon()) {
      return slack > 0 ? Observation.CUT_BY_TIME.bit : 0;
    }
    if (slack > 0) {
      if (slack != NanosList.ABSENT
          || time.horizon == Bounds.UNLIMITED
          || state.get(time.begun) != 0
          || now() < time.idleStart) {
        moves.add(advance);
      }
      return 0;
    }
    long observed = 0;
    for (int to = 0; to < nodes; to++) {
      if (isPaused(to, state.get(time.paused))) {
        continue;
      }
      boolean due = ownDeadline(to) <= 0;
      for (int from = 0; from < nodes; from++) {
        if (!DiscreteTime.separates(state.get(time.partition), from, to)
            && deadline(from, to) == 0) {
          due = true;
          observed |= Observation.CUT_BY_DELAY.bit;
          if (mayFault && time.delays()) {
            listFault(TimeMove.DELAY.packed(to, from, 0), mayFaultTwice, moves);
          }
        }
      }
      if (due && mayFault && !state.isDown(to) && schema.scope.has(FaultKind.PAUSE)) {
        listFault(TimeMove.PAUSE.packed(to, 0, 0), mayFaultTwice, moves);
      }
    }
    if (observed != 0
        && mayFault
        && state.get(time.partition) == 0
        && schema.scope.has(FaultKind.PARTITION)) {
      for (int side = 1; side < 1 << (nodes - 1); side++) {
        listFault(TimeMove.PARTITION.packed(0, 0, side), mayFaultTwice, moves);
      }
    }
    return observed;
  }

  /** A fault that does not let time pass is of use only together with another. */
  private void listFault(int move, boolean mayFaultTwice, MoveList moves) {
    if (mayFaultTwice || slack(move) > 0) {
      moves.add(move);
    }
  }

  private void listSkews(MoveList moves) {
    for (int process = 0; process < nodes; process++) {
      if (state.isDown(process)) {
        continue;
      }
      boolean drifted = time.list(time.clocks + process, state).getOrZero(DiscreteTime.DRIFT) != 0;
      // Under a bound, a jump and a drift of one clock could add up to more.
      boolean mayJump = schema.scope.readsTime() && !(time.boundsSkew() && drifted);
      for (int jump = 0; jump < DiscreteTime.JUMPS && mayJump; jump++) {
        if (time.jumped(offset(process), jump) != offset(process)) {
          moves.add(TimeMove.JUMP.packed(process, 0, jump));
        }
      }
      if (schema.scope.hasTimers()
          && !drifted
          && !(time.boundsSkew() && time.list(time.clocks + process, state).size() > 0)) {
        moves.add(TimeMove.DRIFT.packed(process, 0, 0));
        moves.add(TimeMove.DRIFT.packed(process, 0, 1));
      }
    }
  }

  /** Makes a time move in the draft. */
  void apply(int move, SuccessorBuffer draft) {
    TimeMove kind = TimeMove.of(move);
    int process = PackedMove.process(move);
    int clock = time.clocks + process;
    switch (kind) {
      case ADVANCE -> {}
      case PAUSE -> draft.set(time.paused, state.get(time.paused) | 1 << process);
      case DELAY -> {
        draft.set(
            time.delayed + process, state.get(time.delayed + process) | 1 << PackedMove.peer(move));
        draft.set(time.messages + schema.link(PackedMove.peer(move), process), 0);
      }
      case PARTITION -> draft.set(time.partition, TimeMove.argument(move));
      case JUMP ->
          draft.set(
              clock,
              time.list(clock, state)
                  .with(DiscreteTime.OFFSET, time.jumped(offset(process), TimeMove.argument(move)))
                  .id);
      case DRIFT ->
          draft.set(
              clock,
              time.list(clock, state)
                  .with(DiscreteTime.DRIFT, TimeMove.argument(move) == 0 ? -1 : 1)
                  .id);
    }
    if (kind != TimeMove.ADVANCE) {
      draft.increment(schema.faultsMade);
    }
    advance(durationOf(move), draft);
  }

  /** How much time passes in a move. Of the steps of processes, only a lone request takes any. */
  long durationOf(int move) {
    if (PackedMove.isLoneRequest(move)) {
      return LONE_WAIT * schema.scope.longestNanos();
    }
    if (PackedMove.kind(move) != Kind.NOTE
        || TimeMove.of(move) == TimeMove.JUMP
        || TimeMove.of(move) == TimeMove.DRIFT) {
      return 0;
    }
    if (ClientMoves.areAlone(schema, state)) {
      return slack(move);
    }
    return Math.max(
        0, Math.min(slack(move), Math.min(time.tick - now() % time.tick, time.horizon - now())));
  }

  void advance(long nanos, SuccessorBuffer draft) {
    if (nanos == 0) {
      return;
    }
    if (schema.rivals.areTooMany(state)) {
      draft.observe(Observation.TWO_HOLDERS.bit);
    }
    for (PropertyMonitor monitor : schema.monitors) {
      monitor.onTimePassing(state, nanos, draft);
    }
    countDown(time.timers, time.holds, nanos, true, draft);
    countDown(time.holds, time.clocks, nanos, false, draft);
    countDown(time.messages, time.now, nanos, false, draft);
    boolean recurs = time.horizon == Bounds.UNLIMITED;
    draft.set(
        time.now,
        time.list(time.now, 0)
            .withUnlessZero(0, recurs ? (now() + nanos) % time.tick : now() + nanos)
            .id);
  }

  private void countDown(
      int firstSlot, int endSlot, long nanos, boolean keepsOrder, SuccessorBuffer draft) {
    for (int slot = firstSlot; slot < endSlot; slot++) {
      if (draft.get(slot) != 0) {
        draft.set(slot, time.list(slot, draft).countedDown(nanos, keepsOrder).id);
      }
    }
  }

  long offset(int process) {
    return time.list(time.clocks + process, state).getOrZero(DiscreteTime.OFFSET);
  }

  private long now() {
    return time.list(time.now, state).getOrZero(0);
  }

  /** The time until the next deadline that neither the state's faults nor this move's lift. */
  private long slack(int move) {
    TimeMove kind = TimeMove.of(move);
    int paused =
        state.get(time.paused) | (kind == TimeMove.PAUSE ? 1 << PackedMove.process(move) : 0);
    int side = kind == TimeMove.PARTITION ? TimeMove.argument(move) : state.get(time.partition);
    int delayed =
        kind == TimeMove.DELAY ? schema.link(PackedMove.peer(move), PackedMove.process(move)) : -1;
    long slack = NanosList.ABSENT;
    for (int to = 0; to < nodes && slack > 0; to++) {
      if (isPaused(to, paused)) {
        continue;
      }
      slack = Math.min(slack, ownDeadline(to));
      for (int from = 0; from < nodes; from++) {
        if (schema.link(from, to) != delayed && !DiscreteTime.separates(side, from, to)) {
          slack = Math.min(slack, deadline(from, to));
        }
      }
    }
    return slack;
  }

  private static boolean isPaused(int process, int paused) {
    return (paused & 1 << process) != 0;
  }

  /** The time until a process must fire a timer, release the lock or take a message from itself. */
  private long ownDeadline(int process) {
    return state.get(schema.link(process, process)) != 0
        ? 0
        : Math.min(
            time.list(time.timers + process, state).least,
            time.list(time.holds + process, state).least);
  }

  private long deadline(int from, int to) {
    int slot = time.messages + schema.link(from, to);
    int id = state.get(slot);
    return id == 0 ? NanosList.ABSENT : time.list(slot, id).least;
  }
}
