package dev.beforehand.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * A lock whose handlers are generated from a seed. A process may add only a few messages and
 * timers, so every run ends.
 */
record GeneratedLock(long seed, boolean hasClock)
    implements Protocol<GeneratedLock.State, Integer> {
  record State(int phase, int actionsLeft, boolean waiting) {}

  // The message that ends any wait.
  private static final int GRANT_NOW = 4;

  @Override
  public State initial(Context<Integer> context) {
    return new State(
        0, new SplittableRandom(seed - context.self()).nextInt(5 - context.nodes()), false);
  }

  @Override
  public State onRequest(State state, Context<Integer> context) {
    if (seed % 7 >= 2) {
      context.send((context.self() + 1) % context.nodes(), 0);
    }
    if (seed % 7 < 3) {
      context.send(context.self(), GRANT_NOW);
    }
    return act(new State(state.phase(), state.actionsLeft(), true), -1, context);
  }

  @Override
  public State onRelease(State state, Context<Integer> context) {
    context.send((context.self() + 1) % context.nodes(), 2);
    return state;
  }

  @Override
  public State onMessage(State state, Received<Integer> received, Context<Integer> context) {
    return act(state, received.message(), context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Integer> context) {
    return act(state, 3, context);
  }

  private State act(State state, int input, Context<Integer> context) {
    SplittableRandom random =
        new SplittableRandom(((seed * 4 + context.self()) * 4 + state.phase()) * 8 + input);
    int actionsLeft = state.actionsLeft();
    boolean waiting = state.waiting();
    // Twice, so that a send can come before or after a grant.
    for (int turn = 0; turn < 2; turn++) {
      int act = random.nextInt(10);
      if ((act < 3 || input == GRANT_NOW) && waiting && input >= 0) {
        context.grant(3L * state.phase() + context.self());
        waiting = false;
      } else if (act == 3 && waiting && seed % 3 == 0) {
        context.fail();
        waiting = false;
      } else if (act >= 4 && act < 7 && actionsLeft > 0) {
        context.send(random.nextInt(context.nodes()), random.nextInt(3));
        actionsLeft--;
      } else if (act >= 7 && actionsLeft > 0 && seed % 2 == 0) {
        context.setTimer("t", Duration.ofSeconds(1));
        actionsLeft--;
      }
    }
    return new State(random.nextInt(3), actionsLeft, waiting);
  }

  @Override
  public Traits traits() {
    Traits traits =
        Traits.lock().judgedFor("clock-condition", "exclusion", "order", "progress", "fencing");
    return hasClock ? traits.durableClock() : traits.withoutClock();
  }
}
