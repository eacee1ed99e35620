package dev.beforehand.explore.system;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.faults.run.Move.Kind;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.Input.Simple;

/**
 * The workload: what the clients may do next, and what the search must count for that. Each
 * requests up to a bound and releases what it holds, and a few application events may come at any
 * time.
 *
 * <p>A search can also track <em>lone requests</em>, which show a lock that refuses everyone for
 * ever. Once nothing is left to happen, each client in turn asks a few times, with no rival, no
 * fault and no early timer. It is for one thread at a time.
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

  private final StateSchema schema;
  private final ParentState state;
  private final int requests;
  private final int totalRequests;
  private final int appMessages;

  ClientMoves(StateSchema schema, ParentState state) {
    this.schema = schema;
    this.state = state;
    this.requests = schema.scope.bounds().count(Bound.REQUESTS);
    this.totalRequests = schema.scope.bounds().count(Bound.TOTAL_REQUESTS);
    this.appMessages = schema.scope.bounds().count(Bound.APP_MESSAGES);
  }

  /** The largest value of the slot of the lone requests. */
  static int loneRequestValues(int nodes) {
    return FIRST_TURN + ATTEMPTS * nodes;
  }

  /** Whether the lone requests have begun. */
  static boolean areAlone(StateSchema schema, ParentState state) {
    return schema.tracksLoneRequests && state.get(schema.loneRequests) >= FIRST_TURN;
  }

  /**
   * Lists a request or release of a process that is up, and says whether that is obliged to happen.
   */
  boolean listCalls(int process, MoveList moves) {
    Phase phase = state.processes[process].phase;
    if (phase == Phase.HOLDING) {
      moves.add(Kind.RELEASE, process, 0, 0);
      return true;
    }
    if (phase == Phase.IDLE && mayRequest(process)) {
      moves.add(Kind.REQUEST, process, 0, 0);
    }
    return false;
  }

  private boolean mayRequest(int process) {
    if (state.get(schema.requestsMade + process) >= requests || areAlone(schema, state)) {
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
      moves.add(PackedMove.of(Kind.REQUEST, turn / ATTEMPTS, 0, 0) | PackedMove.LONE);
      return 0;
    }
    return areAlone(schema, state) ? Observation.REFUSES_ALL.bit : 0;
  }

  private int nextTurn() {
    int turn = Math.max(0, state.get(schema.loneRequests) - FIRST_TURN);
    while (turn < ATTEMPTS * schema.nodes && state.isDown(turn / ATTEMPTS)) {
      turn++;
    }
    return turn;
  }

  /** Counts a client's move in the draft, and returns the input that it gives the process. */
  int apply(int move, SuccessorBuffer draft) {
    Kind kind = PackedMove.kind(move);
    if (kind == Kind.RELEASE) {
      return TransitionCache.input(Simple.RELEASE);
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
    return TransitionCache.input(Simple.REQUEST);
  }

  /** Whether the run goes on after a grant. That of a lone request ends it. */
  boolean onGrant(SuccessorBuffer draft) {
    boolean alone = draft.get(schema.loneRequests) >= FIRST_TURN;
    draft.observe(alone ? Observation.LONE_GRANT.bit : 0);
    return !alone;
  }

  void onCrash(int process, SuccessorBuffer draft) {
    if (schema.tracksLoneRequests && !schema.scope.traits().isTimed()) {
      draft.set(schema.loneRequests, EXCUSED);
    }
    if (!schema.restarts && totalRequests == Integer.MAX_VALUE) {
      draft.set(schema.requestsMade + process, 0);
    }
  }
}
