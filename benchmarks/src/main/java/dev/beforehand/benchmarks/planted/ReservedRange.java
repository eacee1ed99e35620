package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * A global clock at P0 that stores only the end of a range of 32 stamps, and goes on from there
 * after a restart. The bug: it stores the next range one stamp late, so a restart just then repeats
 * a stamp.
 */
record ReservedRange(boolean bug) implements Protocol<ReservedRange.State, ReservedRange.Message> {
  private static final int RANGE = 32;

  /** A question has the stamp 0. */
  record Message(int request, long stamp) {}

  record State(int request, boolean waiting, long last, long reserved) {}

  @Override
  public Traits traits() {
    return Traits.globalClock().withoutClock();
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, 0, RANGE);
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    return new State(before.request, false, before.reserved, before.reserved + RANGE);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, new Message(state.request + 1, 0));
    context.setTimer("retry", Duration.ofMillis(250));
    return new State(state.request + 1, true, state.last, state.reserved);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return onRequest(state, context);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    if (message.stamp == 0) {
      long stamp = state.last + 1;
      boolean usedUp = (bug ? state.last : stamp) > state.reserved;
      context.send(received.from(), new Message(message.request, stamp));
      return new State(state.request, state.waiting, stamp, state.reserved + (usedUp ? RANGE : 0));
    }
    if (!state.waiting || message.request != state.request) {
      return state;
    }
    context.cancelTimer("retry");
    context.answer(message.stamp);
    return new State(state.request, false, state.last, state.reserved);
  }
}
