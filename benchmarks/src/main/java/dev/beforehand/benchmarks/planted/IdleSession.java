package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.time.Duration;
import java.util.List;

/**
 * A server, P0, that closes a client's session after ten idle minutes and tells it so. The bug: a
 * client whose request crossed that notice does not ask again, though the server has dropped it.
 */
record IdleSession(boolean bug) implements Protocol<IdleSession.State, IdleSession.Message> {
  enum Message {
    OPEN_AND_REQUEST,
    REQUEST,
    GRANT,
    RELEASE,
    CLOSED
  }

  /** The client's part is {@code open} and {@code waiting}. */
  record State(boolean open, boolean waiting, List<Integer> sessions, List<Integer> queue) {}

  @Override
  public State initial(Context<Message> context) {
    return new State(false, false, List.of(), List.of());
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, state.open ? Message.REQUEST : Message.OPEN_AND_REQUEST);
    return new State(true, true, state.sessions, state.queue);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(0, Message.RELEASE);
    return state;
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    int client = Integer.parseInt(timer);
    context.send(client, Message.CLOSED);
    return new State(state.open, state.waiting, Lists.minus(state.sessions, client), state.queue);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    int from = received.from();
    return switch (received.message()) {
      case OPEN_AND_REQUEST -> enqueue(state, Lists.plus(state.sessions, from), from, context);
      case REQUEST ->
          state.sessions.contains(from) ? enqueue(state, state.sessions, from, context) : state;
      case GRANT -> {
        context.grant();
        yield new State(state.open, false, state.sessions, state.queue);
      }
      case RELEASE -> {
        context.setTimer(String.valueOf(from), Duration.ofMinutes(10));
        if (state.queue.size() > 1) {
          context.send(state.queue.get(1), Message.GRANT);
        }
        yield new State(state.open, state.waiting, state.sessions, Lists.rest(state.queue));
      }
      case CLOSED -> {
        State closed = new State(false, state.waiting, state.sessions, state.queue);
        yield state.waiting && !bug ? onRequest(closed, context) : closed;
      }
    };
  }

  private static State enqueue(
      State state, List<Integer> sessions, int client, Context<Message> context) {
    context.cancelTimer(String.valueOf(client));
    if (state.queue.isEmpty()) {
      context.send(client, Message.GRANT);
    }
    return new State(state.open, state.waiting, sessions, Lists.plus(state.queue, client));
  }
}
