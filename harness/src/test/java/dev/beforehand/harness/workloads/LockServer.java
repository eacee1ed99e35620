package dev.beforehand.harness.workloads;

import dev.beforehand.histories.Event;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.LockWorkload;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Locks with names, modes or permits, which P0 grants in the order of its queue. */
public final class LockServer implements Service<LockServer.State, LockServer.Message> {
  enum Bug {
    NONE,
    /** A writer waits only for writers. */
    WRITER_IGNORES_READERS,
    ONE_PERMIT_MORE,
    /** A release frees the first holder of any name. */
    RELEASES_ANY_NAME,
    /** The second name is always refused. */
    REFUSES_A_NAME,
    /** The tokens of the second name are all the same. */
    SAME_TOKEN,
    /** No bug, but a timer that does nothing. */
    TIMER
  }

  public sealed interface Message {}

  record Ask(int client, String name, boolean shared) implements Message {}

  record Granted(long token) implements Message {}

  record Released() implements Message {}

  /** The requests that hold or wait, those of them that hold, and the last token of each name. */
  public record State(List<Ask> queue, List<Ask> granted, long tokenOfA, long tokenOfB) {}

  private final LockWorkload workload;
  private final Bug bug;

  LockServer(LockWorkload workload, Bug bug) {
    this.workload = workload;
    this.bug = bug;
  }

  /** A read-write lock of two names, for real processes. */
  public LockServer(Parameters parameters) {
    this(
        Workloads.lock().named("a", "b").readWrite(),
        Bug.valueOf(parameters.text("bug", "none").toUpperCase(Locale.ROOT)));
  }

  @Override
  public Traits traits() {
    return Traits.of(workload).withoutClock();
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(List.of(), List.of(), 0, 0);
  }

  @Override
  public State onCall(State state, Request request, Context<Message> context) {
    String name = Objects.requireNonNullElse(request.key(), "a");
    if (request.name().equals(Event.RELEASE)) {
      context.send(0, new Released());
      context.ok(request, null);
    } else if (bug == Bug.REFUSES_A_NAME && name.equals("b")) {
      context.fail(request);
    } else {
      context.send(0, new Ask(context.self(), name, request.isShared()));
      if (bug == Bug.TIMER) {
        context.setTimer("idle", Duration.ofMillis(1));
      }
    }
    return state;
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    if (received.message() instanceof Granted grant) {
      context.grant(grant.token());
      return state;
    }
    List<Ask> queue = new ArrayList<>(state.queue());
    List<Ask> granted = new ArrayList<>(state.granted());
    if (received.message() instanceof Ask ask) {
      queue.add(ask);
    } else {
      Ask done =
          granted.stream()
              .filter(ask -> bug == Bug.RELEASES_ANY_NAME || ask.client() == received.from())
              .findFirst()
              .orElseThrow();
      queue.remove(done);
      granted.remove(done);
    }
    long[] tokens = {state.tokenOfA(), state.tokenOfB()};
    for (int place = 0; place < queue.size(); place++) {
      Ask ask = queue.get(place);
      if (!granted.contains(ask) && mayJoin(ask, queue.subList(0, place))) {
        int lock = ask.name().equals("a") ? 0 : 1;
        boolean repeats =
            ask.shared() || workload.isSemaphore() || (bug == Bug.SAME_TOKEN && lock == 1);
        tokens[lock] += repeats ? 0 : 1;
        granted.add(ask);
        context.send(ask.client(), new Granted(tokens[lock]));
      }
    }
    return new State(List.copyOf(queue), List.copyOf(granted), tokens[0], tokens[1]);
  }

  private boolean mayJoin(Ask ask, List<Ask> before) {
    List<Ask> ahead = before.stream().filter(other -> other.name().equals(ask.name())).toList();
    if (workload.isSemaphore()) {
      return ahead.size() < workload.permits() + (bug == Bug.ONE_PERMIT_MORE ? 1 : 0);
    }
    return ahead.stream()
        .allMatch(other -> other.shared() && (ask.shared() || bug == Bug.WRITER_IGNORES_READERS));
  }
}
