package dev.beforehand.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * A timed lock whose handlers are generated from a seed. Its timers and leases are whole ticks, and
 * for some seeds it reads the time.
 */
record GeneratedLease(long seed) implements Protocol<GeneratedLease.State, Integer> {
  static final Duration TICK = Duration.ofMillis(10);

  record State(int mode, int actionsLeft, boolean waiting) {}

  @Override
  public Traits traits() {
    return Traits.lock().withoutClock().timed().judgedFor("exclusion");
  }

  @Override
  public State initial(Context<Integer> context) {
    return new State(0, 3, false);
  }

  @Override
  public State onRequest(State state, Context<Integer> context) {
    context.setTimer("wait", TICK.multipliedBy(1 + (seed + context.self()) % 2));
    return act(new State(state.mode, state.actionsLeft, true), 0, context);
  }

  @Override
  public State onRelease(State state, Context<Integer> context) {
    return act(state, 1, context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Integer> context) {
    return act(state, timer.equals("wait") ? 2 : 3, context);
  }

  @Override
  public State onMessage(State state, Received<Integer> received, Context<Integer> context) {
    return act(state, 4 + received.message(), context);
  }

  private State act(State state, int input, Context<Integer> context) {
    long beat = seed % 3 == 0 ? context.now() / TICK.toNanos() % 2 : 0;
    SplittableRandom random =
        new SplittableRandom(
            (((seed * 4 + context.self()) * 4 + state.mode) * 8 + input) * 2 + beat);
    boolean grants = state.waiting && input > 0 && random.nextBoolean();
    if (grants) {
      context.grant(0, TICK.multipliedBy(1 + random.nextInt(2)));
    }
    int action = state.actionsLeft > 0 ? random.nextInt(6) : 5;
    if (action < 3) {
      context.send(random.nextInt(context.nodes()), random.nextInt(2));
    } else if (action == 3) {
      context.setTimer("other", TICK.multipliedBy(random.nextInt(3)));
    } else if (action == 4) {
      context.cancelTimer("wait");
    }
    return new State(
        random.nextInt(3), state.actionsLeft - (action < 4 ? 1 : 0), state.waiting && !grants);
  }
}
