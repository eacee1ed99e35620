package com.example;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import org.jspecify.annotations.Nullable;

/**
 * A register whose servers never talk, while a client takes each call to its favourite server or
 * the next. A saved replay file names this class, so its behaviour must stay as it is.
 */
public final class RandomReplica implements Service<RandomReplica.State, Object> {
  public record State(int favourite, @Nullable Object value) {}

  public record Answer(Request request, @Nullable Object value) {}

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register().withoutCas()).servers(2).withoutClock();
  }

  @Override
  public State initial(Context<Object> context) {
    return new State(context.random(2), null);
  }

  @Override
  public State onCall(State state, Request request, Context<Object> context) {
    context.send((state.favourite() + context.random(2)) % 2, request);
    return state;
  }

  @Override
  public State onMessage(State state, Received<Object> received, Context<Object> context) {
    if (received.message() instanceof Answer answer) {
      context.ok(answer.request(), answer.value());
      return state;
    }
    Request request = (Request) received.message();
    boolean reads = request.argument() == null;
    context.send(request.client(), new Answer(request, reads ? state.value() : null));
    return reads ? state : new State(state.favourite(), request.argument());
  }
}
