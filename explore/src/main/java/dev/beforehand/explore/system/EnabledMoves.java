package dev.beforehand.explore.system;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Lists the moves that the bounds allow in a state, without making any. The rules are those of the
 * simulator. Without time, any step may be put off for any number of others, which is all that
 * delay, pause and partition do. With it, {@link TimeRules} say when. It is for one thread at a
 * time.
 *
 * <p>A move is <em>obliged</em> if a fair run cannot leave it out: a delivery, a release, a timer
 * of no length, or a restart. Requests, application messages and faults never are.
 */
final class EnabledMoves {
  private final StateSchema schema;
  private final ParentState state;
  private final MoveList moves;
  private final ClientMoves clients;
  private final @Nullable TimeRules time;
  private final int maxFaults;
  private final int maxDown;
  private final int maxEarlyTimers;
  private final boolean countsFaults;
  private final int nodes;
  private final boolean reorders;
  private final boolean loses;
  private final boolean duplicates;
  private final boolean crashes;

  private boolean alone;
  private int faultsLeft;

  EnabledMoves(
      StateSchema schema,
      ParentState state,
      ClientMoves clients,
      @Nullable TimeRules time,
      MoveList moves) {
    this.schema = schema;
    this.state = state;
    this.clients = clients;
    this.time = time;
    this.moves = moves;
    this.countsFaults = schema.scope.countsFaults();
    this.maxFaults = countsFaults ? schema.scope.bounds().count(Bound.FAULTS) : 0;
    this.maxDown = schema.scope.bounds().count(Bound.CRASHES);
    this.maxEarlyTimers = schema.scope.bounds().count(Bound.EARLY_TIMERS);
    this.nodes = schema.nodes;
    this.reorders = schema.scope.has(FaultKind.REORDER);
    this.loses = schema.scope.has(FaultKind.LOSS);
    this.duplicates = schema.scope.has(FaultKind.DUPLICATE);
    this.crashes = schema.scope.has(FaultKind.CRASH);
  }

  /**
   * Lists the moves of the current state.
   *
   * @return a mask of the {@link Observation}s that follow from what is not enabled
   */
  long list() {
    moves.size = 0;
    // What a process sent to itself dies with it, before anything else can happen.
    for (int down = state.down; down != 0; down &= down - 1) {
      int process = Integer.numberOfTrailingZeros(down);
      if (state.get(schema.link(process, process)) != 0) {
        moves.add(Kind.LOSE_IN_CRASH, process, process, 0);
        state.settled = false;
        return 0;
      }
    }
    alone = ClientMoves.areAlone(schema, state);
    boolean finishing = clients.areFinishing();
    faultsLeft = alone || finishing ? 0 : maxFaults - state.get(schema.faultsMade);
    boolean obliged = false;
    boolean timersSet = false;
    for (int process = 0; process < nodes; process++) {
      obliged |= state.isDown(process) ? listWhileDown(process) : listWhileUp(process);
      timersSet |= state.processes[process].laterTimers.length > 0;
    }
    long observed =
        countsFaults && faultsLeft == 0 && !finishing ? Observation.CUT_BY_FAULTS.bit : 0;
    if (time != null) {
      observed |= listTime(time, obliged, timersSet);
    } else if (timersSet && !(alone && obliged)) {
      observed |= listLaterTimers(alone || (!obliged && (state.anyWaits || schema.awaitsRest)));
    }
    if (!obliged && !timersSet) {
      observed |=
          !state.anyWaits
              ? clients.listLoneRequest(moves)
              : alone && schema.takesAllPermits
                  ? Observation.REFUSES_ALL.bit
                  : Observation.DEADLOCK.bit;
    }
    state.settled =
        schema.makesFinalCalls && !obliged && !timersSet && !clients.listFinalCall(moves);
    if (!alone && !finishing) {
      observed |= clients.listTimeouts(moves);
      clients.listApplicationEvents(moves);
      if (faultsLeft > 0 || duplicates) {
        listFaults();
      }
    }
    return observed;
  }

  /** Lists a client's call, deliveries and due timers, and says whether any is obliged. */
  private boolean listWhileUp(int process) {
    boolean releases = clients.listCalls(process, moves);
    int before = moves.size;
    for (int from = 0; from < nodes; from++) {
      // An empty link has the id 0. Taking the move back is faster than a branch that is hard to
      // predict.
      moves.add(Kind.DELIVER, process, from, 0);
      moves.size -= 1 - Integer.signum(state.get(schema.link(from, process)));
    }
    if (time == null) {
      for (int timer : state.processes[process].dueTimers) {
        moves.add(PackedMove.timer(process, timer));
      }
    } else if (alone) {
      time.listDueTimers(
          process, PackedMove.TIMEOUT, state.get(schema.timeouts) < schema.maxTimeouts, moves);
    } else {
      time.listDueTimers(
          process,
          maxEarlyTimers == Integer.MAX_VALUE ? 0 : PackedMove.EARLY,
          state.get(schema.earlyTimers) < maxEarlyTimers,
          moves);
    }
    return releases || moves.size > before;
  }

  private long listTime(TimeRules rules, boolean obliged, boolean timersSet) {
    if (alone) {
      if (!obliged && timersSet && state.get(schema.timeouts) < schema.maxTimeouts) {
        moves.add(TimeMove.ADVANCE.packed(0, 0, 0));
      }
      return 0;
    }
    boolean waits = !obliged && timersSet && state.anyWaits && rules.isAtHorizon();
    return rules.list(faultsLeft, moves) | (waits ? Observation.WAITS_AT_HORIZON.bit : 0);
  }

  /**
   * Lists the loss of what the process had sent, its restart, and the deliveries that would be
   * dropped before that. The restart is obliged unless the process may also have crashed for good.
   */
  private boolean listWhileDown(int process) {
    for (int to = 0; to < nodes; to++) {
      if (state.get(schema.link(process, to)) != 0) {
        moves.add(Kind.LOSE_IN_CRASH, to, process, 0);
      }
    }
    if (!schema.restarts) {
      return false;
    }
    moves.add(Kind.RESTART, process, 0, 0);
    for (int from = 0; from < nodes; from++) {
      for (int position = 0; position < deliverable(from, process); position++) {
        moves.add(Kind.DELIVER, process, from, position);
      }
    }
    return !crashes;
  }

  /**
   * How many messages at the head of a link may come next: one, or all if they may be reordered.
   */
  private int deliverable(int from, int to) {
    int length = state.channel(schema.link(from, to)).entries.length;
    return reorders && faultsLeft > 0 && from != to ? length : Math.min(length, 1);
  }

  /** Any timer may fire next, whatever its length. Two bounds keep retries finite. */
  private long listLaterTimers(boolean timeout) {
    int fired = state.get(timeout ? schema.timeouts : schema.earlyTimers);
    if (fired == (timeout ? schema.maxTimeouts : maxEarlyTimers)) {
      return timeout ? Observation.TIMEOUTS_EXHAUSTED.bit : Observation.CUT_BY_TIME.bit;
    }
    for (int process = 0; process < nodes; process++) {
      for (int timer : state.processes[process].laterTimers) {
        moves.add(
            PackedMove.timer(process, timer) | (timeout ? PackedMove.TIMEOUT : PackedMove.EARLY));
      }
    }
    return 0;
  }

  private void listFaults() {
    for (int to = 0; to < nodes; to++) {
      if (state.isDown(to)) {
        continue;
      }
      for (int from = 0; from < nodes; from++) {
        // What a process sends to itself crosses no link.
        if (faultsLeft > 0 && from != to) {
          listLinkFaults(from, to);
        }
        if (duplicates) {
          listCopies(from, to);
        }
      }
      if (faultsLeft > 0
          && (crashes || schema.restarts)
          && Integer.bitCount(state.down) < maxDown) {
        moves.add(Kind.CRASH, to, 0, 0);
      }
    }
  }

  /** Without reordering, a message might as well be lost only when its turn has come. */
  private void listLinkFaults(int from, int to) {
    for (int position = 0; position < deliverable(from, to); position++) {
      if (position > 0) {
        moves.add(Kind.DELIVER, to, from, position);
      }
      // Overtaking and leaving a copy behind cost a fault each.
      if (duplicates && faultsLeft > Math.min(position, 1)) {
        moves.add(PackedMove.of(Kind.DELIVER, to, from, position) | PackedMove.KEEP_COPY);
      }
      if (loses) {
        moves.add(Kind.LOSE, to, from, position);
      }
    }
  }

  private void listCopies(int from, int to) {
    int copies = state.channel(schema.copiesOf(schema.link(from, to))).entries.length;
    for (int position = 0; position < copies; position++) {
      moves.add(Kind.DUPLICATE, to, from, position);
      if (faultsLeft > 0) {
        moves.add(PackedMove.of(Kind.DUPLICATE, to, from, position) | PackedMove.KEEP_COPY);
      }
    }
  }
}
