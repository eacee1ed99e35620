package dev.beforehand.impl.locks;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.util.List;

/**
 * A server, P0, that grants the lock in the order in which requests reach it. As Lamport's paper
 * points out, that need not be the order in which they were made. P0 is a client too.
 */
public final class CentralLock implements Protocol<CentralLock.State, CentralLock.Message> {

  /** REQUEST and RELEASE go to the server, and GRANT comes from it. */
  public enum Message {
    REQUEST,
    GRANT,
    RELEASE
  }

  /**
   * What one process knows.
   *
   * @param waiting whether its own request is open
   * @param queue at the server, the holder and then those that wait
   */
  public record State(boolean waiting, List<Integer> queue) {}

  private static final int SERVER = 0;

  @Override
  public State initial(Context<Message> context) {
    return new State(false, List.of());
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(SERVER, Message.REQUEST);
    return new State(true, state.queue());
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(SERVER, Message.RELEASE);
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    return switch (received.message()) {
      case REQUEST -> enqueue(state, received.from(), context);
      case RELEASE -> grantNext(state, received.from(), context);
      case GRANT -> enter(state, context);
    };
  }

  private static State enqueue(State state, int client, Context<Message> context) {
    if (state.queue().isEmpty()) {
      context.send(client, Message.GRANT);
    }
    return new State(state.waiting(), ImmutableLists.append(state.queue(), client));
  }

  private static State grantNext(State state, int client, Context<Message> context) {
    if (state.queue().indexOf(client) != 0) {
      return state;
    }
    List<Integer> rest = state.queue().stream().skip(1).toList();
    if (!rest.isEmpty()) {
      context.send(rest.get(0), Message.GRANT);
    }
    return new State(state.waiting(), rest);
  }

  private static State enter(State state, Context<Message> context) {
    if (state.waiting()) {
      context.grant();
    }
    return new State(false, state.queue());
  }

  @Override
  public Traits traits() {
    String[] all = {"clock-condition", "exclusion", "order", "progress"};
    return Traits.lock()
        .judgedFor(all)
        .assumes("requests reach the server in the order made", Traits.ALWAYS, "order")
        .assumes("no message is lost", "loss", "progress")
        .assumes("each message arrives only once", "duplicate", "exclusion", "progress")
        .assumes("neither the server nor a client in its queue ever stops", "crash", "progress")
        .assumes("no process forgets its queue, request and clock", "restart", all);
  }

  @Override
  public String describe(State state) {
    return (state.waiting() ? "waiting" : "not waiting")
        + (state.queue().isEmpty() ? "" : ", queue " + ImmutableLists.names(state.queue()));
  }
}
