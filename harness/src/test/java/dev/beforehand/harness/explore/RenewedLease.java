package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * P0 lends the lock for 300 ms, and a client whose grant comes late asks it to renew. The bug: P0
 * renews a lease that it has since given to another.
 */
record RenewedLease(boolean bug) implements Protocol<RenewedLease.State, RenewedLease.Message> {
  private static final Duration LEASE = Duration.ofMillis(300);
  private static final Duration PATIENCE = Duration.ofMillis(200);
  private static final String RETRY = "retry";
  private static final int NOBODY = -1;

  sealed interface Message {}

  record Ask(int attempt, boolean renews) implements Message {}

  record Grant(int attempt) implements Message {}

  /** The owner is the server's, and the rest the client's. */
  record State(int attempt, boolean waiting, int owner) {}

  @Override
  public Traits traits() {
    return Traits.lock().withoutClock().timed().judgedFor("exclusion");
  }

  @Override
  public boolean isWithinBounds(State state) {
    return state.attempt <= 5;
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, NOBODY);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    return ask(state, false, context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return timer.equals(RETRY)
        ? ask(state, false, context)
        : new State(state.attempt, state.waiting, NOBODY);
  }

  private static State ask(State state, boolean renews, Context<Message> context) {
    context.send(0, new Ask(state.attempt + 1, renews));
    context.setTimer(RETRY, PATIENCE);
    return new State(state.attempt + 1, true, state.owner);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    if (received.message() instanceof Ask ask) {
      if (state.owner != NOBODY && state.owner != received.from() && !(bug && ask.renews)) {
        return state;
      }
      context.send(received.from(), new Grant(ask.attempt));
      context.setTimer("expiry", LEASE);
      return new State(state.attempt, state.waiting, received.from());
    }
    if (!state.waiting) {
      return state;
    }
    if (!received.message().equals(new Grant(state.attempt))) {
      return ask(state, true, context);
    }
    context.cancelTimer(RETRY);
    context.grant(0, LEASE.minus(PATIENCE));
    return new State(state.attempt, false, state.owner);
  }
}
