package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * P0 lends the lock and takes it back after {@code serverMillis}. No process reads the time. A
 * client holds for at most 100 ms, and asks again every 100 ms, so the lock is safe just if the
 * server waits for a delay and a hold.
 */
record TimerLease(int serverMillis) implements Protocol<TimerLease.State, TimerLease.Message> {
  private static final Duration CLIENT = Duration.ofMillis(100);
  private static final String RETRY = "retry";
  private static final String EXPIRY = "expiry";

  enum Word {
    REQUEST,
    GRANT,
    RELEASE
  }

  record Message(Word word, int attempt) {}

  record Loan(int client, int attempt) {
    static final Loan NONE = new Loan(-1, 0);
  }

  /** The loan is the server's, and the rest the client's. */
  record State(int attempt, boolean waiting, Loan loan) {
    State with(Loan other) {
      return new State(attempt, waiting, other);
    }
  }

  @Override
  public Traits traits() {
    return Traits.lock().withoutClock().timed().judgedFor("exclusion");
  }

  @Override
  public boolean isWithinBounds(State state) {
    return state.attempt <= 3;
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, Loan.NONE);
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, new Message(Word.REQUEST, state.attempt + 1));
    context.setTimer(RETRY, CLIENT);
    return new State(state.attempt + 1, true, state.loan);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return timer.equals(RETRY) ? onRequest(state, context) : state.with(Loan.NONE);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(0, new Message(Word.RELEASE, state.attempt));
    return state;
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Word word = received.message().word;
    Loan loan = new Loan(received.from(), received.message().attempt);
    if (word == Word.GRANT && state.waiting && loan.attempt == state.attempt) {
      context.cancelTimer(RETRY);
      context.grant(0, CLIENT);
      return new State(state.attempt, false, state.loan);
    }
    if (word == Word.REQUEST
        && (state.loan.equals(Loan.NONE) || state.loan.client == loan.client)) {
      context.send(loan.client, new Message(Word.GRANT, loan.attempt));
      context.setTimer(EXPIRY, Duration.ofMillis(serverMillis));
      return state.with(loan);
    }
    if (word == Word.RELEASE && state.loan.equals(loan)) {
      context.cancelTimer(EXPIRY);
      return state.with(Loan.NONE);
    }
    return state;
  }
}
