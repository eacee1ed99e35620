package dev.beforehand.explore.system;

import dev.beforehand.explore.process.LocalState;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Client;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.step.Input.Simple;
import dev.beforehand.impl.workloads.LockWorkload;
import java.util.stream.IntStream;

/**
 * What the clients may do next, and what the search must count for that. Each makes any call that
 * its workload offers, up to a bound, and releases what it holds, and a few application events may
 * come at any time.
 *
 * <p>A search can also track <em>lone requests</em>, which show a service that refuses everyone for
 * ever. Once nothing is left to happen, each client in turn asks a few times, with no rival, no
 * fault and no early timer. To show a lost permit, they keep what they get. It is for one thread at
 * a time.
 */
final class ClientMoves {
  /**
   * A right try-lock may refuse while it fetches a token or corrects a hint, so each client asks
   * this often.
   */
  private static final int ATTEMPTS = 3;

  // The slot of the lone requests holds 0 before them, then this plus the number of turns taken.
  private static final int FIRST_TURN = 2;

  // In that slot: a process has crashed, and may have taken with it a lock that has no lease.
  private static final int EXCUSED = 1;

  // The slot of the final calls holds 0 before them, then 1 + process * this + the last one's
  // index.
  private static final int MAX_FINAL_CALLS = 64;

  private final StateSchema schema;
  private final ParentState state;
  private final int requests;
  private final int totalRequests;
  private final int appMessages;
  private final int maxEarlyTimers;
  private final boolean timesOut;

  ClientMoves(StateSchema schema, ParentState state) {
    this.schema = schema;
    this.state = state;
    this.requests = schema.scope.bounds().count(Bound.REQUESTS);
    this.totalRequests = schema.scope.bounds().count(Bound.TOTAL_REQUESTS);
    this.appMessages = schema.scope.bounds().count(Bound.APP_MESSAGES);
    this.maxEarlyTimers = schema.scope.bounds().count(Bound.EARLY_TIMERS);
    this.timesOut = schema.scope.traits().workload().timeout().isPresent();
  }

  /** The largest value of the slot of the lone requests. */
  static int loneRequestValues(int nodes) {
    return FIRST_TURN + ATTEMPTS * nodes;
  }

  /** The largest value of the slot of the final calls. */
  static int finalCallValues(int nodes) {
    return MAX_FINAL_CALLS * nodes;
  }

  /** Whether the final calls have begun, after which no other call and no fault comes. */
  boolean areFinishing() {
    return schema.makesFinalCalls && state.get(schema.finalCalls) > 0;
  }

  /**
   * In a state in which nothing is left to happen, lists the next final call, and says whether
   * there is one. As in the simulator, the clients take turns, and only while none waits.
   */
  boolean listFinalCall(MoveList moves) {
    int turn = state.get(schema.finalCalls);
    int index = turn % MAX_FINAL_CALLS;
    for (int process = turn / MAX_FINAL_CALLS;
        process < schema.nodes && !state.anyWaits;
        process++, index = 0) {
      if (index < finalCallsOf(process)) {
        moves.add(Kind.FINAL_CALL, process, 0, index);
        return true;
      }
    }
    return false;
  }

  private int finalCallsOf(int process) {
    if (state.isDown(process)) {
      return 0;
    }
    Client client = state.processes[process].key.process().client();
    int calls = client.finalCalls(schema.scope.traits().workload()).size();
    if (calls > MAX_FINAL_CALLS) {
      throw new InputException(
          "the model checker takes at most " + MAX_FINAL_CALLS + " final calls of a client");
    }
    return calls;
  }

  /** Whether the lone requests have begun. */
  static boolean areAlone(StateSchema schema, ParentState state) {
    return schema.tracksLoneRequests && state.get(schema.loneRequests) >= FIRST_TURN;
  }

  /**
   * Lists a request or release of a process that is up, and says whether that is obliged to happen.
   */
  boolean listCalls(int process, MoveList moves) {
    LocalState local = state.processes[process];
    boolean holds = local.phase == Phase.HOLDING && !areAlone(schema, state);
    if (holds || (local.calls > 0 && mayRequest(process))) {
      for (int choice = 0; choice < local.calls; choice++) {
        moves.add(holds ? Kind.RELEASE : Kind.REQUEST, process, 0, choice);
      }
    }
    return holds;
  }

  /**
   * Lists the timeouts of waiting clients. Only one that has another request to make gains anything
   * by it. Without time, each counts as an early timer.
   *
   * @return a mask of observations
   */
  long listTimeouts(MoveList moves) {
    for (int process = 0; timesOut && process < schema.nodes; process++) {
      if (state.processes[process].phase == Phase.WAITING && mayRequest(process)) {
        if (schema.time == null && state.get(schema.earlyTimers) >= maxEarlyTimers) {
          return Observation.CUT_BY_TIME.bit;
        }
        moves.add(Kind.GIVE_UP, process, 0, 0);
      }
    }
    return 0;
  }

  private boolean mayRequest(int process) {
    if (state.get(schema.requestsMade + process) >= requests
        || areAlone(schema, state)
        || areFinishing()) {
      return false;
    }
    int total = 0;
    for (int other = 0; totalRequests != Integer.MAX_VALUE && other < schema.nodes; other++) {
      total += state.get(schema.requestsMade + other);
    }
    return total < totalRequests;
  }

  void listApplicationEvents(MoveList moves) {
    if (state.get(schema.appMessagesMade) >= appMessages) {
      return;
    }
    for (int process = 0; process < schema.nodes; process++) {
      for (int to = 0; to < schema.nodes && !state.isDown(process); to++) {
        moves.add(to == process ? Kind.LOCAL : Kind.TELL, process, to == process ? 0 : to, 0);
      }
    }
  }

  /**
   * In a state in which nothing is left to happen, lists the next lone request, or observes that
   * all were refused.
   */
  long listLoneRequest(MoveList moves) {
    if (!schema.tracksLoneRequests || state.get(schema.loneRequests) == EXCUSED) {
      return 0;
    }
    int turn = nextTurn();
    if (turn < ATTEMPTS * schema.nodes) {
      int process = turn / ATTEMPTS;
      moves.add(PackedMove.of(Kind.REQUEST, process, 0, loneChoice(process)) | PackedMove.LONE);
      return 0;
    }
    return areAlone(schema, state) ? Observation.REFUSES_ALL.bit : 0;
  }

  private int nextTurn() {
    int turn = Math.max(0, state.get(schema.loneRequests) - FIRST_TURN);
    while (turn < ATTEMPTS * schema.nodes && loneChoice(turn / ATTEMPTS) < 0) {
      turn++;
    }
    return turn;
  }

  /** The call that the process makes alone, or -1 if it has none. */
  private int loneChoice(int process) {
    if (state.processes[process].phase != Phase.IDLE) {
      return -1;
    }
    Client client = state.processes[process].key.process().client();
    Workload<?> workload = schema.scope.traits().workload();
    return schema.takesAllPermits && workload instanceof LockWorkload locks
        ? IntStream.range(0, client.next().size())
            .filter(choice -> !locks.isExclusive(client.next().get(choice)))
            .findFirst()
            .orElse(-1)
        : client.loneChoice(workload);
  }

  /** Counts a client's move in the draft, and returns the input that it gives the process. */
  int apply(int move, SuccessorBuffer draft) {
    Kind kind = PackedMove.kind(move);
    if (kind == Kind.RELEASE) {
      return TransitionCache.call(PackedMove.detail(move));
    }
    if (kind == Kind.FINAL_CALL) {
      int index = PackedMove.detail(move);
      draft.set(schema.finalCalls, 1 + PackedMove.process(move) * MAX_FINAL_CALLS + index);
      return TransitionCache.finalCall(index);
    }
    if (kind == Kind.GIVE_UP) {
      if (schema.time == null) {
        draft.increment(schema.earlyTimers);
      }
      return TransitionCache.input(Simple.GIVE_UP);
    }
    if (kind != Kind.REQUEST) {
      draft.increment(schema.appMessagesMade);
      return kind == Kind.LOCAL
          ? TransitionCache.input(Simple.LOCAL)
          : TransitionCache.appMessage(PackedMove.peer(move));
    }
    if (PackedMove.isLoneRequest(move)) {
      draft.set(schema.loneRequests, FIRST_TURN + nextTurn() + 1);
      draft.set(schema.timeouts, 0);
    } else if (requests != Traits.UNBOUNDED) {
      draft.increment(schema.requestsMade + PackedMove.process(move));
    }
    return TransitionCache.call(PackedMove.detail(move));
  }

  /**
   * Whether the run goes on after a request has succeeded. The success of a lone request ends it,
   * unless there are more permits to take.
   */
  boolean onAnswer(SuccessorBuffer draft) {
    boolean alone = areAlone(schema, draft);
    draft.observe(alone ? Observation.LONE_GRANT.bit : 0);
    return !alone
        || (schema.takesAllPermits && Integer.bitCount(state.holders) + 1 < permitsToTake());
  }

  private int permitsToTake() {
    Traits traits = schema.scope.traits();
    return Math.min(traits.permits().ofLock(null), schema.nodes - traits.firstClient(schema.nodes));
  }

  /** Whether the lone requests have begun in a draft. */
  static boolean areAlone(StateSchema schema, SuccessorBuffer draft) {
    return draft.get(schema.loneRequests) >= FIRST_TURN;
  }

  void onCrash(int process, SuccessorBuffer draft) {
    if (schema.tracksLoneRequests
        && schema.scope.traits().isLock()
        && (schema.takesAllPermits || !schema.scope.traits().isTimed())) {
      draft.set(schema.loneRequests, EXCUSED);
    }
    if (!schema.restarts && totalRequests == Integer.MAX_VALUE) {
      draft.set(schema.requestsMade + process, 0);
    }
  }
}
