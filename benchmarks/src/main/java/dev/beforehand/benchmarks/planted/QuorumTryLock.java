package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.time.Duration;

/**
 * A try-lock by votes. A client waits for all of them, or after 300 ms with no refusal, for a
 * quorum.
 */
record QuorumTryLock(Bug bug) implements Protocol<QuorumTryLock.State, QuorumTryLock.Message> {
  private static final int NONE = -1;

  enum Bug {
    NONE,
    /** The quorum is half the processes, rounded down. Isolating one of five does no harm. */
    HALF_IS_ENOUGH,
    /** A client that runs out of time frees no votes, so all later requests are refused. */
    KEEPS_VOTES
  }

  enum Kind {
    ASK,
    YES,
    NO,
    FREE
  }

  record Message(Kind kind, int request) {}

  /** {@code votes} is NONE unless the client waits. A vote is for one request of one client. */
  record State(int request, int votes, int votedFor) {}

  @Override
  public State initial(Context<Message> context) {
    return new State(0, NONE, NONE);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    tellAll(new Message(Kind.ASK, state.request + 1), context);
    context.setTimer("enough", Duration.ofMillis(300));
    return new State(state.request + 1, 0, state.votedFor);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    tellAll(new Message(Kind.FREE, state.request), context);
    return state;
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    boolean won = state.votes >= context.nodes() / 2 + (bug == Bug.HALF_IS_ENOUGH ? 0 : 1);
    if (!won && bug == Bug.KEEPS_VOTES) {
      context.fail();
      return new State(state.request, NONE, state.votedFor);
    }
    return decide(state, won, context);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    int from = received.from();
    int ticket = message.request * context.nodes() + from;
    if (message.kind == Kind.ASK) {
      boolean free = state.votedFor == NONE;
      context.send(from, new Message(free ? Kind.YES : Kind.NO, message.request));
      return free ? new State(state.request, state.votes, ticket) : state;
    }
    if (message.kind == Kind.FREE) {
      return state.votedFor == ticket ? new State(state.request, state.votes, NONE) : state;
    }
    if (message.request != state.request || state.votes == NONE) {
      return state;
    }
    return message.kind == Kind.NO || state.votes + 1 == context.nodes()
        ? decide(state, message.kind == Kind.YES, context)
        : new State(state.request, state.votes + 1, state.votedFor);
  }

  private State decide(State state, boolean won, Context<Message> context) {
    context.cancelTimer("enough");
    if (won) {
      context.grant();
    } else {
      tellAll(new Message(Kind.FREE, state.request), context);
      context.fail();
    }
    return new State(state.request, NONE, state.votedFor);
  }

  private static void tellAll(Message message, Context<Message> context) {
    context.broadcast(message);
    context.send(context.self(), message);
  }
}
