package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.SplittableRandom;

/**
 * A lock whose handlers a seed makes up. Each message or timer that a process adds uses up its
 * fuel, so every run ends.
 */
record Dice(long seed, boolean hasClock) implements Protocol<Dice.State, Integer> {
  record State(int mood, int fuel, boolean waiting) {}

  // The message that ends any wait.
  private static final int LAST_WORD = 4;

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
      context.send(context.self(), LAST_WORD);
    }
    return roll(new State(state.mood(), state.fuel(), true), -1, context);
  }

  @Override
  public State onRelease(State state, Context<Integer> context) {
    context.send((context.self() + 1) % context.nodes(), 2);
    return state;
  }

  @Override
  public State onMessage(State state, Received<Integer> received, Context<Integer> context) {
    return roll(state, received.message(), context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Integer> context) {
    return roll(state, 3, context);
  }

  private State roll(State state, int input, Context<Integer> context) {
    SplittableRandom dice =
        new SplittableRandom(((seed * 4 + context.self()) * 4 + state.mood()) * 8 + input);
    int fuel = state.fuel();
    boolean waiting = state.waiting();
    // Twice, so that a send can come before or after a grant.
    for (int turn = 0; turn < 2; turn++) {
      int act = dice.nextInt(10);
      if ((act < 3 || input == LAST_WORD) && waiting && input >= 0) {
        context.grant(3L * state.mood() + context.self());
        waiting = false;
      } else if (act == 3 && waiting && seed % 3 == 0) {
        context.fail();
        waiting = false;
      } else if (act >= 4 && act < 7 && fuel > 0) {
        context.send(dice.nextInt(context.nodes()), dice.nextInt(3));
        fuel--;
      } else if (act >= 7 && fuel > 0 && seed % 2 == 0) {
        context.setTimer("t", Duration.ofSeconds(1));
        fuel--;
      }
    }
    return new State(dice.nextInt(3), fuel, waiting);
  }

  @Override
  public Traits traits() {
    Traits traits =
        Traits.lock().judgedFor("clock-condition", "exclusion", "order", "progress", "fencing");
    return hasClock ? traits.durableClock() : traits.withoutClock();
  }
}
