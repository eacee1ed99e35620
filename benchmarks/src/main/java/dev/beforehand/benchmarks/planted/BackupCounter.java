package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * A global clock with a primary, P0, and a backup, P1, to which a client turns for good after 20 s
 * without an answer. The bug: the primary answers while its copy is still on the way to the backup.
 */
record BackupCounter(boolean bug) implements Protocol<BackupCounter.State, BackupCounter.Message> {
  enum Kind {
    ASK,
    COPY,
    ANSWER
  }

  record Message(Kind kind, int client, int request, long stamp) {}

  /** {@code server} is the one that this process trusts. The backup takes over when it is asked. */
  record State(int server, int request, boolean waiting, long stamp) {}

  @Override
  public Traits traits() {
    return Traits.globalClock().withoutClock().judgedFor("stamp-order");
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, 0, false, 0);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(state.server, new Message(Kind.ASK, context.self(), state.request + 1, 0));
    context.setTimer("failover", Duration.ofSeconds(20));
    return new State(state.server, state.request + 1, true, state.stamp);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    if (state.server == 1) {
      context.fail();
      return new State(1, state.request, false, state.stamp);
    }
    return onRequest(new State(1, state.request, true, state.stamp), context);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    if (message.kind == Kind.ANSWER) {
      if (!state.waiting || message.request != state.request) {
        return state;
      }
      context.cancelTimer("failover");
      context.answer(message.stamp);
      return new State(state.server, state.request, false, state.stamp);
    }
    boolean copy = message.kind == Kind.COPY;
    long stamp = copy ? Math.max(state.stamp, message.stamp) : state.stamp + 1;
    Message answer = new Message(Kind.ANSWER, message.client, message.request, stamp);
    if (context.self() == 0) {
      context.send(1, new Message(Kind.COPY, message.client, message.request, stamp));
      if (bug) {
        context.send(message.client, answer);
      }
    } else if (!copy || (!bug && stamp > state.stamp)) {
      context.send(message.client, answer);
    }
    return new State(state.server, state.request, state.waiting, stamp);
  }
}
