package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** Raft's leader election, which serves no client. The bug: a vote does not survive a restart. */
record RaftElection(boolean bug) implements Protocol<RaftElection.State, RaftElection.Message> {
  private static final int NOBODY = -1;
  private static final long TIMEOUT_NANOS = Duration.ofMillis(150).toNanos();

  enum Kind {
    ASK,
    VOTE,
    HEARTBEAT
  }

  record Message(Kind kind, int term) {}

  /** {@code led} has each term that this process has won, for the invariant. */
  record State(int term, int votedFor, int votes, List<Integer> led) {}

  /** Whether no term has had two leaders. */
  static boolean oneLeaderEachTerm(List<State> states) {
    List<Integer> terms = states.stream().flatMap(state -> state.led.stream()).toList();
    return Set.copyOf(terms).size() == terms.size();
  }

  @Override
  public Traits traits() {
    return Traits.globalClock().withoutClock().neverQuiet().judgedFor();
  }

  @Override
  public State initial(Context<Message> context) {
    return awaitLeader(new State(0, NOBODY, 0, List.of()), context);
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    return awaitLeader(
        new State(before.term, bug ? NOBODY : before.votedFor, 0, before.led), context);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.fail();
    return state;
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    if (timer.equals("heartbeat")) {
      return lead(state, context);
    }
    context.broadcast(new Message(Kind.ASK, state.term + 1));
    return awaitLeader(new State(state.term + 1, context.self(), 1, state.led), context);
  }

  @Override
  public State onMessage(State before, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    if (message.term < before.term) {
      return before;
    }
    State state =
        message.term == before.term
            ? before
            : awaitLeader(new State(message.term, NOBODY, 0, before.led), context);
    if (message.kind == Kind.HEARTBEAT) {
      return awaitLeader(state, context);
    }
    if (message.kind == Kind.ASK && state.votedFor == NOBODY) {
      context.send(received.from(), new Message(Kind.VOTE, state.term));
      return awaitLeader(new State(state.term, received.from(), 0, state.led), context);
    }
    if (message.kind == Kind.VOTE && state.votes > 0) {
      return 2 * (state.votes + 1) > context.nodes()
          ? lead(
              new State(state.term, state.votedFor, 0, Lists.plus(state.led, state.term)), context)
          : new State(state.term, state.votedFor, state.votes + 1, state.led);
    }
    return state;
  }

  private static State lead(State state, Context<Message> context) {
    context.cancelTimer("election");
    context.broadcast(new Message(Kind.HEARTBEAT, state.term));
    context.setTimer("heartbeat", Duration.ofNanos(TIMEOUT_NANOS / 3));
    return state;
  }

  private static State awaitLeader(State state, Context<Message> context) {
    long jitter = new SplittableRandom(31L * state.term + context.self()).nextLong(TIMEOUT_NANOS);
    context.cancelTimer("heartbeat");
    context.setTimer("election", Duration.ofNanos(TIMEOUT_NANOS + jitter));
    return state;
  }
}
