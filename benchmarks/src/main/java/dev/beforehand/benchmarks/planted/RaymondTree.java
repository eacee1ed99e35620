package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.util.List;

/**
 * Raymond's token on a binary tree. The bug: a process that passes the token on asks for it back
 * only if one request is left in its queue, and not if there are more.
 */
record RaymondTree(boolean bug) implements Protocol<RaymondTree.State, RaymondTree.Message> {
  enum Message {
    REQUEST,
    TOKEN
  }

  /** {@code towards} is the neighbour on the way to the token, or this process if it has it. */
  record State(int towards, boolean using, boolean asked, List<Integer> queue) {}

  @Override
  public State initial(Context<Message> context) {
    return new State(Math.max(0, context.self() - 1) / 2, false, false, List.of());
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    return enqueue(state, context.self(), context);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    return passOn(state.queue, context);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    return received.message() == Message.TOKEN
        ? passOn(state.queue, context)
        : enqueue(state, received.from(), context);
  }

  private State enqueue(State state, int asker, Context<Message> context) {
    List<Integer> queue = Lists.plus(state.queue, asker);
    if (state.towards == context.self()) {
      return state.using ? new State(state.towards, true, false, queue) : passOn(queue, context);
    }
    if (!state.asked) {
      context.send(state.towards, Message.REQUEST);
    }
    return new State(state.towards, false, true, queue);
  }

  private State passOn(List<Integer> queue, Context<Message> context) {
    if (queue.isEmpty()) {
      return new State(context.self(), false, false, queue);
    }
    int next = queue.get(0);
    List<Integer> rest = Lists.rest(queue);
    if (next == context.self()) {
      context.grant();
      return new State(next, true, false, rest);
    }
    context.send(next, Message.TOKEN);
    boolean asks = bug ? rest.size() == 1 : !rest.isEmpty();
    if (asks) {
      context.send(next, Message.REQUEST);
    }
    return new State(next, false, asks, rest);
  }
}
