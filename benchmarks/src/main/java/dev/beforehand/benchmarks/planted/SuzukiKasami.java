package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.util.Collections;
import java.util.List;

/**
 * Suzuki and Kasami's token. The bug: an idle holder hands it to a request that was served long
 * ago.
 */
record SuzukiKasami(boolean bug) implements Protocol<SuzukiKasami.State, SuzukiKasami.Message> {
  sealed interface Message {}

  record Request(int number) implements Message {}

  /** {@code served} has the number of each process's last request that was granted. */
  record Token(List<Integer> served, List<Integer> queue) implements Message {}

  /**
   * {@code token} is as this process last saw it, and {@code busy} lasts from request to release.
   */
  record State(List<Integer> requested, Token token, boolean hasToken, boolean busy) {}

  @Override
  public State initial(Context<Message> context) {
    List<Integer> zeros = Collections.nCopies(context.nodes(), 0);
    return new State(zeros, new Token(zeros, List.of()), context.self() == 0, false);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    if (state.hasToken) {
      context.grant();
      return new State(state.requested, state.token, true, true);
    }
    int number = state.requested.get(context.self()) + 1;
    context.broadcast(new Request(number));
    return new State(Lists.with(state.requested, context.self(), number), state.token, false, true);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    List<Integer> served =
        Lists.with(state.token.served, context.self(), state.requested.get(context.self()));
    List<Integer> queue = state.token.queue;
    for (int peer : context.peers()) {
      if (!queue.contains(peer) && state.requested.get(peer) > served.get(peer)) {
        queue = Lists.plus(queue, peer);
      }
    }
    if (!queue.isEmpty()) {
      context.send(queue.get(0), new Token(served, Lists.rest(queue)));
    }
    return new State(state.requested, new Token(served, List.of()), queue.isEmpty(), false);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    if (received.message() instanceof Token token) {
      if (state.busy) {
        context.grant();
      }
      return new State(state.requested, token, true, state.busy);
    }
    int from = received.from();
    int number = ((Request) received.message()).number;
    boolean handsOver =
        state.hasToken && !state.busy && (bug || number > state.token.served.get(from));
    if (handsOver) {
      context.send(from, state.token);
    }
    return new State(
        Lists.with(state.requested, from, number),
        state.token,
        state.hasToken && !handsOver,
        state.busy);
  }
}
