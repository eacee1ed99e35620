package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.List;

/** Paxos for one value. Each request is a ballot, in which the process proposes its own number. */
record Paxos(Bug bug) implements Protocol<Paxos.State, Paxos.Message> {
  private static final Vote NO_VOTE = new Vote(0, -1);

  enum Bug {
    NONE,
    /** The proposer takes the last vote that it hears of, and not that of the highest ballot. */
    LAST_VOTE,
    /** An acceptor stores its vote, but not its promise. */
    FORGETS_PROMISE
  }

  enum Kind {
    PREPARE,
    PROMISE,
    ACCEPT,
    ACCEPTED
  }

  record Vote(int ballot, int value) {}

  record Message(Kind kind, int ballot, Vote vote) {}

  record Acceptor(int promised, Vote vote) {}

  /** {@code heard} are those that have given the answer that is {@code awaited}. */
  record Proposer(int ballot, Kind awaited, List<Integer> heard, Vote best) {}

  record State(Acceptor acceptor, Proposer proposer, List<Integer> decided) {}

  /** Whether all that has been decided is one value. */
  static boolean agree(List<State> states) {
    return states.stream().flatMap(state -> state.decided.stream()).distinct().count() < 2;
  }

  @Override
  public Traits traits() {
    return Traits.globalClock().withoutClock().judgedFor("progress");
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(new Acceptor(0, NO_VOTE), idle(0), List.of());
  }

  private static Proposer idle(int ballot) {
    return new Proposer(ballot, Kind.PREPARE, List.of(), NO_VOTE);
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    Vote vote = before.acceptor.vote;
    Acceptor acceptor =
        bug == Bug.FORGETS_PROMISE ? new Acceptor(vote.ballot, vote) : before.acceptor;
    return new State(acceptor, idle(before.proposer.ballot), before.decided);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    int round = Math.max(state.acceptor.promised, state.proposer.ballot) / context.nodes() + 1;
    int ballot = round * context.nodes() + context.self();
    tellAll(new Message(Kind.PREPARE, ballot, NO_VOTE), context);
    context.setTimer("give-up", Duration.ofMillis(100));
    return new State(
        state.acceptor, new Proposer(ballot, Kind.PROMISE, List.of(), NO_VOTE), state.decided);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    context.fail();
    return new State(state.acceptor, idle(state.proposer.ballot), state.decided);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    if (message.kind == Kind.PROMISE || message.kind == Kind.ACCEPTED) {
      boolean awaited =
          message.kind == state.proposer.awaited && message.ballot == state.proposer.ballot;
      return awaited ? count(state, received.from(), message.vote, context) : state;
    }
    if (message.ballot < state.acceptor.promised) {
      return state;
    }
    boolean prepares = message.kind == Kind.PREPARE;
    Vote vote = prepares ? state.acceptor.vote : message.vote;
    context.send(
        received.from(),
        new Message(prepares ? Kind.PROMISE : Kind.ACCEPTED, message.ballot, vote));
    return new State(new Acceptor(message.ballot, vote), state.proposer, state.decided);
  }

  private State count(State state, int from, Vote vote, Context<Message> context) {
    Proposer proposer = state.proposer;
    int ballot = proposer.ballot;
    List<Integer> heard = Lists.plus(proposer.heard, from);
    Vote best =
        vote.ballot > (bug == Bug.LAST_VOTE ? 0 : proposer.best.ballot) ? vote : proposer.best;
    if (2 * heard.size() <= context.nodes()) {
      return new State(
          state.acceptor, new Proposer(ballot, proposer.awaited, heard, best), state.decided);
    }
    if (proposer.awaited == Kind.ACCEPTED) {
      context.cancelTimer("give-up");
      context.answer(vote.value);
      return new State(state.acceptor, idle(ballot), Lists.plus(state.decided, vote.value));
    }
    Vote proposal = new Vote(ballot, best.equals(NO_VOTE) ? context.self() : best.value);
    tellAll(new Message(Kind.ACCEPT, ballot, proposal), context);
    return new State(
        state.acceptor, new Proposer(ballot, Kind.ACCEPTED, List.of(), proposal), state.decided);
  }

  private static void tellAll(Message message, Context<Message> context) {
    context.broadcast(message);
    context.send(context.self(), message);
  }
}
