package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import java.util.ArrayList;
import java.util.List;

/**
 * A lock or semaphore whose server, P0, keeps its queue through restarts. A client enters in a step
 * of its own, by a message to itself, which is right only because a crash takes that message along.
 *
 * @param refuses whether a request that finds no permit fails, and does not wait
 */
record QueueServer(int permits, boolean refuses, Flaw flaw)
    implements Protocol<QueueServer.State, QueueServer.Message> {
  enum Flaw {
    NONE,
    /** The newest request is served first, though tokens are drawn as requests arrive. */
    LAST_IN_FIRST_OUT,
    FORGETS_FIRST_RELEASE,
    /** A client's twelfth request is granted at once, which is beyond every scope. */
    SKIPS_TWELFTH
  }

  enum Kind {
    ASK,
    GO,
    ENTER,
    REFUSE,
    RELEASE
  }

  record Message(Kind kind, int client, int request, int token) {}

  record State(
      int requests, boolean waiting, int free, int tokens, int releases, List<Message> queue) {
    State ofClient(int made, boolean waits) {
      return new State(made, waits, free, tokens, releases, queue);
    }
  }

  @Override
  public Traits traits() {
    return Traits.of(permits == 1 ? Workloads.lock() : Workloads.lock().withPermits(permits))
        .withoutClock();
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, permits, 0, 0, List.of());
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    return before.ofClient(before.requests, false);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, new Message(Kind.ASK, context.self(), state.requests + 1, 0));
    return state.ofClient(state.requests + 1, true);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(0, new Message(Kind.RELEASE, context.self(), 0, 0));
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    if (message.kind == Kind.ASK || message.kind == Kind.RELEASE) {
      return serve(state, message, context);
    }
    if (message.kind == Kind.ENTER) {
      context.grant(message.token);
    } else if (state.waiting && message.request == state.requests) {
      if (message.kind == Kind.GO) {
        context.send(context.self(), new Message(Kind.ENTER, 0, 0, message.token));
      } else {
        context.fail();
      }
      return state.ofClient(state.requests, false);
    }
    return state;
  }

  private State serve(State state, Message message, Context<Message> context) {
    List<Message> queue = new ArrayList<>(state.queue);
    int free = state.free;
    boolean asks = message.kind == Kind.ASK;
    if (!asks) {
      free += flaw == Flaw.FORGETS_FIRST_RELEASE && state.releases == 0 ? 0 : 1;
    } else if (refuses && free == 0) {
      context.send(message.client, new Message(Kind.REFUSE, 0, message.request, 0));
    } else {
      free += flaw == Flaw.SKIPS_TWELFTH && message.request == 12 ? 1 : 0;
      queue.add(
          flaw == Flaw.LAST_IN_FIRST_OUT ? 0 : queue.size(),
          new Message(Kind.GO, message.client, message.request, state.tokens));
    }
    for (; free > 0 && !queue.isEmpty(); free--) {
      context.send(queue.get(0).client, queue.remove(0));
    }
    return new State(
        state.requests,
        state.waiting,
        free,
        state.tokens + (asks ? 1 : 0),
        asks ? state.releases : 1,
        List.copyOf(queue));
  }
}
