package dev.beforehand.explore.system;

import dev.beforehand.explore.store.BitLayout;
import dev.beforehand.explore.store.StateQueue;
import dev.beforehand.explore.store.SuccessorBuffer;
import dev.beforehand.faults.run.Move.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes the moves of a path once more, to show the state before each. */
final class PathWalk {
  /** The state before the move that the walk has come to. */
  final ParentState state;

  final @Nullable TimeRules rules;

  private final PackedPath path;
  private final StateQueue states;
  private final SuccessorBuffer next;
  private final MoveApplier applier;
  private int made = -1;

  PathWalk(StateSchema schema, PackedPath path) {
    this.path = path;
    BitLayout layout = schema.layout();
    states = new StateQueue(layout);
    state = new ParentState(schema, layout);
    next = new SuccessorBuffer(layout);
    rules = schema.time == null ? null : new TimeRules(schema, schema.time, state);
    applier = new MoveApplier(schema, state, new ClientMoves(schema, state), rules, next);
    state.moveTo(states, StateQueue.ROOT);
  }

  /**
   * Goes to the state before the next move, and returns that move. So the last one, whose handler
   * may never return, is not made.
   */
  int advance() {
    next.clear();
    if (made < 0) {
      applier.follow(path.firstDraws());
      applier.start();
    } else {
      applier.follow(path.draws().get(made));
      applier.apply(path.moves().get(made));
    }
    next.appendTo(states);
    state.moveTo(states, states.size() - 1);
    return path.moves().get(++made);
  }

  /** Whether a timer with a length fires while a message is on its way. */
  static boolean outrunsMessages(StateSchema schema, PackedPath path) {
    PathWalk walk = new PathWalk(schema, path);
    for (int i = 0; i < path.moves().size(); i++) {
      int move = walk.advance();
      boolean timeout =
          PackedMove.kind(move) == Kind.TIMER
              && Arrays.stream(walk.state.processes[PackedMove.process(move)].laterTimers)
                  .anyMatch(timer -> timer == PackedMove.detail(move));
      for (int link = 0; timeout && link < schema.nodes * schema.nodes; link++) {
        if (walk.state.get(link) != 0) {
          return true;
        }
      }
    }
    return false;
  }
}
