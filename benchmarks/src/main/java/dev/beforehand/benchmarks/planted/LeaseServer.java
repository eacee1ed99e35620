package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/** P0 lends the lock for a minute. A client that finds it taken is refused. */
record LeaseServer(Bug bug) implements Protocol<LeaseServer.State, LeaseServer.Message> {
  private static final Duration LEASE = Duration.ofMinutes(1);
  private static final int FREE = -1;
  private static final int UNKNOWN = -2;
  private static final String EXPIRY = "expiry";
  private static final String GIVE_UP = "give-up";

  enum Bug {
    NONE,
    /** The client counts its lease from the grant's arrival, and not from its request. */
    COUNTS_FROM_ARRIVAL,
    /** After a restart the server waits for only nine tenths of a lease that it may have lent. */
    SHORT_RECOVERY,
    /**
     * Each lease has its own timer, which is never cancelled and ends the same client's next lease.
     */
    STALE_TIMER
  }

  enum Kind {
    REQUEST,
    GRANT,
    REFUSE,
    RELEASE
  }

  /** A request is known by the time at which it was made. */
  record Message(Kind kind, long askedAt, long token) {}

  /** The client's part is {@code askedAt} and {@code waiting}. The server's token is durable. */
  record State(long askedAt, boolean waiting, int holder, long token) {}

  @Override
  public Traits traits() {
    return Traits.lock().timed().withoutClock();
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, FREE, 0);
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    if (context.self() == 0) {
      context.setTimer(
          EXPIRY, bug == Bug.SHORT_RECOVERY ? LEASE.multipliedBy(9).dividedBy(10) : LEASE);
    }
    return new State(0, false, UNKNOWN, before.token);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, new Message(Kind.REQUEST, context.now(), 0));
    context.setTimer(GIVE_UP, LEASE);
    return new State(context.now(), true, state.holder, state.token);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(0, new Message(Kind.RELEASE, state.askedAt, 0));
    return state;
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    if (timer.equals(GIVE_UP)) {
      context.fail();
      return new State(state.askedAt, false, state.holder, state.token);
    }
    boolean ends = timer.equals(EXPIRY) || timer.startsWith(EXPIRY + state.holder + "-");
    return ends ? new State(state.askedAt, state.waiting, FREE, state.token) : state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    return switch (message.kind) {
      case REQUEST -> lend(state, received.from(), message.askedAt, context);
      case RELEASE ->
          state.holder == received.from()
              ? new State(state.askedAt, state.waiting, FREE, state.token)
              : state;
      case GRANT, REFUSE ->
          state.waiting && message.askedAt == state.askedAt
              ? answer(state, message, context)
              : state;
    };
  }

  private State lend(State state, int client, long askedAt, Context<Message> context) {
    if (state.holder != FREE) {
      context.send(client, new Message(Kind.REFUSE, askedAt, 0));
      return state;
    }
    long token = state.token + 1;
    context.send(client, new Message(Kind.GRANT, askedAt, token));
    context.setTimer(bug == Bug.STALE_TIMER ? EXPIRY + client + "-" + token : EXPIRY, LEASE);
    return new State(state.askedAt, state.waiting, client, token);
  }

  private State answer(State state, Message message, Context<Message> context) {
    context.cancelTimer(GIVE_UP);
    Duration left =
        LEASE
            .minusMillis(1)
            .minusNanos(bug == Bug.COUNTS_FROM_ARRIVAL ? 0 : context.now() - state.askedAt);
    if (message.kind == Kind.GRANT && left.toMillis() > 0) {
      context.grant(message.token, left);
    } else {
      context.fail();
    }
    return new State(state.askedAt, false, state.holder, state.token);
  }
}
