package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.impl.ProcessState.Phase;
import java.util.Arrays;

/**
 * Lists the moves that the bounds allow in a state, without making any. The rules are those of the
 * simulator without its time: any step may be put off for any number of others, which is all that
 * delay, pause and partition do. It is for one thread at a time.
 *
 * <p>A move is <em>obliged</em> if a fair run cannot leave it out: a delivery, a release, a timer
 * of no length, or a restart. Requests, application messages and faults never are.
 */
final class EnabledMoves {
  private final StateSchema schema;
  private final ParentState state;
  private final ExplorationSettings settings;
  private final int nodes;
  private final boolean reorders;
  private final boolean loses;
  private final boolean duplicates;
  private final boolean crashes;

  private int[] moves = new int[16];
  private int size;
  private int faultsLeft;

  EnabledMoves(StateSchema schema, ParentState state) {
    this.schema = schema;
    this.state = state;
    this.settings = schema.scope.settings();
    this.nodes = schema.nodes;
    this.reorders = schema.scope.has(FaultKind.REORDER);
    this.loses = schema.scope.has(FaultKind.LOSS);
    this.duplicates = schema.scope.has(FaultKind.DUPLICATE);
    this.crashes = schema.scope.has(FaultKind.CRASH);
  }

  int size() {
    return size;
  }

  /** A listed move, as a {@link PackedMove}. */
  int get(int index) {
    return moves[index];
  }

  /**
   * Lists the moves of the current state. Their order decides which of the shortest counterexamples
   * is found.
   *
   * @return a mask of the {@link Observation}s that follow from what is not enabled
   */
  long list() {
    size = 0;
    boolean hasFaults = reorders || loses || duplicates || crashes || schema.restarts;
    faultsLeft = hasFaults ? settings.faults() - state.get(schema.faultsMade) : 0;
    boolean obliged = false;
    boolean timersSet = false;
    for (int process = 0; process < nodes; process++) {
      obliged |= state.isDown(process) ? listWhileDown(process) : listWhileUp(process);
      timersSet |= state.processes[process].laterTimers.length > 0;
    }
    boolean onlyWaiting = !obliged && state.anyWaits;
    long observed = 0;
    if (timersSet) {
      observed = listLaterTimers(onlyWaiting);
    } else if (onlyWaiting) {
      observed = Observation.DEADLOCK.bit;
    }
    if (state.get(schema.appMessagesMade) < settings.appMessages()) {
      listApplicationEvents();
    }
    if (faultsLeft > 0 || duplicates) {
      listFaults();
    }
    return observed;
  }

  /** Lists a request or a release, deliveries and due timers, and says whether any is obliged. */
  private boolean listWhileUp(int process) {
    LocalState local = state.processes[process];
    if (local.phase == Phase.IDLE
        && state.get(schema.requestsMade + process) < schema.scope.requests()) {
      add(Kind.REQUEST, process, 0, 0);
    }
    int optional = size;
    if (local.phase == Phase.HOLDING) {
      add(Kind.RELEASE, process, 0, 0);
    }
    for (int from = 0; from < nodes; from++) {
      // An empty link has the id 0. Taking the move back is faster than a branch that is hard to
      // predict.
      add(Kind.DELIVER, process, from, 0);
      size -= 1 - Integer.signum(state.get(schema.link(from, process)));
    }
    for (int timer : local.dueTimers) {
      add(PackedMove.timer(process, timer));
    }
    return size > optional;
  }

  /**
   * Lists the loss of what the process had sent, its restart, and the deliveries that would be
   * dropped before that. The restart is obliged unless the process may also have crashed for good.
   */
  private boolean listWhileDown(int process) {
    for (int to = 0; to < nodes; to++) {
      if (state.get(schema.link(process, to)) != 0) {
        add(Kind.LOSE_IN_CRASH, to, process, 0);
      }
    }
    if (!schema.restarts) {
      return false;
    }
    add(Kind.RESTART, process, 0, 0);
    for (int from = 0; from < nodes; from++) {
      for (int position = 0; position < deliverable(from, process); position++) {
        add(Kind.DELIVER, process, from, position);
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
    if (fired == (timeout ? settings.timeouts() : settings.earlyTimers())) {
      return timeout ? Observation.TIMEOUTS_EXHAUSTED.bit : 0;
    }
    for (int process = 0; process < nodes; process++) {
      for (int timer : state.processes[process].laterTimers) {
        add(PackedMove.timer(process, timer) | (timeout ? PackedMove.TIMEOUT : PackedMove.EARLY));
      }
    }
    return 0;
  }

  private void listApplicationEvents() {
    for (int process = 0; process < nodes; process++) {
      for (int to = 0; to < nodes && !state.isDown(process); to++) {
        add(to == process ? Kind.LOCAL : Kind.TELL, process, to == process ? 0 : to, 0);
      }
    }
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
      if (faultsLeft > 0 && (crashes || schema.restarts)) {
        add(Kind.CRASH, to, 0, 0);
      }
    }
  }

  /** Without reordering, a message might as well be lost only when its turn has come. */
  private void listLinkFaults(int from, int to) {
    for (int position = 0; position < deliverable(from, to); position++) {
      if (position > 0) {
        add(Kind.DELIVER, to, from, position);
      }
      // Overtaking and leaving a copy behind cost a fault each.
      if (duplicates && faultsLeft > Math.min(position, 1)) {
        add(PackedMove.of(Kind.DELIVER, to, from, position) | PackedMove.KEEP_COPY);
      }
      if (loses) {
        add(Kind.LOSE, to, from, position);
      }
    }
  }

  private void listCopies(int from, int to) {
    int copies = state.channel(schema.copiesOf(schema.link(from, to))).entries.length;
    for (int position = 0; position < copies; position++) {
      add(Kind.DUPLICATE, to, from, position);
      if (faultsLeft > 0) {
        add(PackedMove.of(Kind.DUPLICATE, to, from, position) | PackedMove.KEEP_COPY);
      }
    }
  }

  private void add(Kind kind, int process, int peer, int position) {
    add(PackedMove.of(kind, process, peer, position));
  }

  private void add(int move) {
    if (size == moves.length) {
      moves = Arrays.copyOf(moves, 2 * size);
    }
    moves[size++] = move;
  }
}
