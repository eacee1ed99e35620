package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Request;
import dev.beforehand.impl.Service;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A majority register whose servers have no disk, and after a restart ask a majority of the others
 * (Michael, Ports, Sharma and Szekeres, DISC 2017). All that survives is a count of restarts. The
 * bug: an acknowledgement still counts after its sender is known to have restarted.
 */
record DisklessRegister(boolean bug)
    implements Service<DisklessRegister.State, DisklessRegister.Message> {
  private static final int NO_ANSWER = -1;
  private static final Version FIRST = new Version(0, 0, null);

  /** No value is written twice, so values break ties between writers. */
  record Version(long number, long tieBreak, @Nullable Object value) {
    Version orLater(Version other) {
      return Collections.max(
          List.of(this, other),
          Comparator.comparingLong(Version::number).thenComparingLong(Version::tieBreak));
    }
  }

  enum Phase {
    IDLE,
    QUERY,
    STORE,
    RECOVER
  }

  enum Kind {
    GET,
    PUT,
    ACK
  }

  /** One gathering of a majority, by a process that had restarted so often. */
  record RoundId(int restarts, int number) {}

  /** {@code restarts} is the sender's crash vector: how often it knows each to have restarted. */
  record Message(Kind kind, RoundId round, Version version, List<Integer> restarts) {}

  /** {@code answers} has, for each server that answered, how often that had restarted by then. */
  record Round(Phase phase, RoundId id, Version best, List<Integer> answers) {}

  record State(Version stored, List<Integer> restarts, Round round, @Nullable Request call) {}

  @Override
  public Traits traits() {
    return Traits.of(Workloads.register().withoutCas())
        .clients(2)
        .withoutClock()
        .asynchronous()
        .judgedFor("linearizable");
  }

  @Override
  public State initial(Context<Message> context) {
    Round idle = new Round(Phase.IDLE, new RoundId(0, 0), FIRST, List.of());
    return new State(FIRST, Collections.nCopies(context.nodes(), 0), idle, null);
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    int self = context.self();
    State empty = initial(context);
    List<Integer> restarts = Lists.with(empty.restarts, self, before.restarts.get(self) + 1);
    State restarted = new State(FIRST, restarts, empty.round, null);
    return context.servers().contains(self)
        ? begin(restarted, Phase.RECOVER, FIRST, context)
        : restarted;
  }

  @Override
  public State onCall(State state, Request call, Context<Message> context) {
    State called = new State(state.stored, state.restarts, state.round, call);
    return begin(called, Phase.QUERY, FIRST, context);
  }

  private State begin(State state, Phase phase, Version best, Context<Message> context) {
    RoundId id = new RoundId(state.restarts.get(context.self()), state.round.id.number + 1);
    Round round = new Round(phase, id, best, Collections.nCopies(context.nodes(), NO_ANSWER));
    return ask(new State(state.stored, state.restarts, round, state.call), context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return ask(state, context);
  }

  private State ask(State state, Context<Message> context) {
    Round round = state.round;
    Kind kind = round.phase == Phase.STORE ? Kind.PUT : Kind.GET;
    for (int server : context.servers()) {
      if (server != context.self() && round.answers.get(server) == NO_ANSWER) {
        context.send(server, new Message(kind, round.id, round.best, state.restarts));
      }
    }
    context.setTimer("retry", Duration.ofMillis(50));
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    List<Integer> restarts =
        IntStream.range(0, context.nodes())
            .mapToObj(any -> Math.max(state.restarts.get(any), message.restarts.get(any)))
            .toList();
    if (message.kind == Kind.ACK) {
      return state.round.phase != Phase.IDLE && message.round.equals(state.round.id)
          ? onAck(state, restarts, received, context)
          : state;
    }
    if (state.round.phase == Phase.RECOVER) {
      return state;
    }
    Version stored =
        message.kind == Kind.PUT ? state.stored.orLater(message.version) : state.stored;
    context.send(received.from(), new Message(Kind.ACK, message.round, stored, restarts));
    return new State(stored, restarts, state.round, state.call);
  }

  private State onAck(
      State state, List<Integer> restarts, Received<Message> ack, Context<Message> context) {
    Round round = state.round;
    List<Integer> all =
        Lists.with(round.answers, ack.from(), ack.message().restarts.get(ack.from()));
    List<Integer> answers =
        IntStream.range(0, all.size())
            .mapToObj(any -> bug || all.get(any) >= restarts.get(any) ? all.get(any) : NO_ANSWER)
            .toList();
    Version best =
        round.phase == Phase.STORE ? round.best : round.best.orLater(ack.message().version);
    Request call = state.call;
    State heard =
        new State(state.stored, restarts, new Round(round.phase, round.id, best, answers), call);
    if (2 * answers.stream().filter(any -> any != NO_ANSWER).count() <= context.servers().size()) {
      return heard;
    }
    if (round.phase == Phase.QUERY && call != null) {
      Version toStore =
          call.argument() instanceof Long value ? new Version(best.number + 1, value, value) : best;
      return begin(heard, Phase.STORE, toStore, context);
    }
    context.cancelTimer("retry");
    if (call != null) {
      context.ok(call, call.argument() == null ? best.value : null);
    }
    return new State(best, restarts, new Round(Phase.IDLE, round.id, FIRST, List.of()), null);
  }
}
