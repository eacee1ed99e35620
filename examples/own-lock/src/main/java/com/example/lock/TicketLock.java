package com.example.lock;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * A lock server, P0, whose clients retry, so that it outlives lost messages. It has a bug, which
 * {@link FixedTicketLock} mends.
 */
public class TicketLock implements Protocol<TicketLock.State, TicketLock.Message> {
  private static final int SERVER = 0;
  private static final String RETRY = "retry";

  /** One request of one client. */
  public record Ticket(int client, int number) {
    @Override
    public String toString() {
      return "P" + client + "#" + number;
    }
  }

  /** What clients and the server tell each other. */
  public sealed interface Message {}

  record Request(Ticket ticket) implements Message {}

  record Grant(Ticket ticket) implements Message {}

  record Release(Ticket ticket) implements Message {}

  /** A client's current or next ticket and whether it waits; at the server, also the queue. */
  public record State(Ticket ticket, boolean waiting, List<Ticket> queue) {}

  @Override
  public State initial(Context<Message> context) {
    return new State(new Ticket(context.self(), 1), false, List.of());
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(SERVER, new Request(state.ticket()));
    context.setTimer(RETRY, Duration.ofMillis(100));
    return new State(state.ticket(), true, state.queue());
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return onRequest(state, context);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(SERVER, new Release(state.ticket()));
    Ticket next = new Ticket(context.self(), state.ticket().number() + 1);
    return new State(next, false, state.queue());
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    if (received.message() instanceof Request request) {
      return enqueue(state, request.ticket(), context);
    }
    if (received.message() instanceof Release release) {
      return dequeue(state, release.ticket(), context);
    }
    return enter(state, (Grant) received.message(), context);
  }

  /** A retry may mean that a GRANT or a RELEASE was lost, so the first in line is told again. */
  private State enqueue(State state, Ticket ticket, Context<Message> context) {
    List<Ticket> queue =
        Stream.concat(state.queue().stream(), Stream.of(ticket)).distinct().toList();
    if (state.queue().isEmpty() || state.queue().contains(ticket)) {
      grantFirst(queue, context);
    }
    return new State(state.ticket(), state.waiting(), queue);
  }

  private State dequeue(State state, Ticket ticket, Context<Message> context) {
    List<Ticket> queue = state.queue().stream().filter(other -> !other.equals(ticket)).toList();
    if (state.queue().indexOf(ticket) == 0 && !queue.isEmpty()) {
      grantFirst(queue, context);
    }
    return new State(state.ticket(), state.waiting(), queue);
  }

  private void grantFirst(List<Ticket> queue, Context<Message> context) {
    context.send(queue.get(0).client(), new Grant(queue.get(0)));
  }

  private State enter(State state, Grant grant, Context<Message> context) {
    if (mayEnter(state, grant)) {
      context.cancelTimer(RETRY);
      context.grant();
      return new State(state.ticket(), false, state.queue());
    }
    if (!grant.ticket().equals(state.ticket())) {
      // The server still has an old ticket first in line.
      context.send(SERVER, new Release(grant.ticket()));
    }
    return state;
  }

  boolean mayEnter(State state, Grant grant) {
    return state.waiting();
  }

  @Override
  public Traits traits() {
    return Traits.lock()
        .assumes("no process stops for good", "crash", "progress")
        .assumes("no process forgets", "restart", "clock-condition", "exclusion", "progress");
  }

  @Override
  public String describe(State state) {
    return (state.waiting() ? "waits with " : "has ")
        + state.ticket()
        + (state.queue().isEmpty() ? "" : ", queue " + state.queue());
  }
}
