package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.util.Collections;
import java.util.List;

/**
 * A server whose messages carry the number of the request, so that copies can be ignored. The bug:
 * a client compares only the last three bits, so it takes a copy of an old grant for a new one.
 */
record WrappingSequence(boolean bug)
    implements Protocol<WrappingSequence.State, WrappingSequence.Message> {
  enum Kind {
    REQUEST,
    GRANT,
    RELEASE
  }

  record Message(Kind kind, int client, int number) {}

  /** The server's part is {@code seen}, each client's latest request, and {@code queue}. */
  record State(int number, boolean waiting, List<Integer> seen, List<Message> queue) {}

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, Collections.nCopies(context.nodes(), 0), List.of());
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, new Message(Kind.REQUEST, context.self(), state.number + 1));
    return new State(state.number + 1, true, state.seen, state.queue);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(0, new Message(Kind.RELEASE, context.self(), state.number));
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    Message grant = new Message(Kind.GRANT, message.client, message.number);
    List<Integer> seen = state.seen;
    List<Message> queue = state.queue;
    if (message.kind == Kind.GRANT) {
      int age = state.number - message.number;
      if (state.waiting && (bug ? age % 8 : age) == 0) {
        context.grant();
        return new State(state.number, false, seen, queue);
      }
    } else if (message.kind == Kind.RELEASE) {
      queue = Lists.minus(queue, grant);
    } else if (message.number > seen.get(message.client)) {
      seen = Lists.with(seen, message.client, message.number);
      queue = Lists.plus(queue, grant);
    }
    if (!queue.isEmpty() && !state.queue.stream().limit(1).toList().contains(queue.get(0))) {
      context.send(queue.get(0).client, queue.get(0));
    }
    return new State(state.number, state.waiting, seen, queue);
  }
}
