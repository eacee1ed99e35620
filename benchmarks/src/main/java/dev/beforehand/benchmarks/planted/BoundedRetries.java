package dev.beforehand.benchmarks.planted;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.time.Duration;

/**
 * A server, P0, whose clients repeat each message every two seconds until it is answered. The bug:
 * a client gives up on a release after five tries, and the lock stays taken.
 */
record BoundedRetries(boolean bug)
    implements Protocol<BoundedRetries.State, BoundedRetries.Message> {
  private static final Duration RETRY = Duration.ofSeconds(2);
  private static final int FREE = -1;

  enum Kind {
    REQUEST,
    GRANT,
    RELEASE,
    RELEASED
  }

  record Message(Kind kind, int number) {}

  /** The server's part is {@code holder}, and the {@code number} of the holder's request. */
  record Loan(int holder, int number) {}

  record State(int number, boolean waiting, int releaseTries, Loan loan) {}

  @Override
  public State initial(Context<Message> context) {
    return new State(0, false, 0, new Loan(FREE, 0));
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    return repeat(new State(state.number + 1, true, 0, state.loan), context);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    return repeat(state, context);
  }

  @Override
  public State onTimer(State state, String timer, Context<Message> context) {
    return bug && state.releaseTries == 5 ? state : repeat(state, context);
  }

  private static State repeat(State state, Context<Message> context) {
    context.send(0, new Message(state.waiting ? Kind.REQUEST : Kind.RELEASE, state.number));
    context.setTimer("retry", RETRY);
    return state.waiting
        ? state
        : new State(state.number, false, state.releaseTries + 1, state.loan);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    int from = received.from();
    Loan loan = state.loan;
    if (message.kind == Kind.REQUEST && (loan.holder == FREE || loan.holder == from)) {
      loan = new Loan(from, message.number);
      context.send(from, new Message(Kind.GRANT, message.number));
    } else if (message.kind == Kind.RELEASE) {
      loan = loan.equals(new Loan(from, message.number)) ? new Loan(FREE, 0) : loan;
      context.send(from, new Message(Kind.RELEASED, message.number));
    } else if (message.equals(new Message(Kind.RELEASED, state.number))) {
      context.cancelTimer("retry");
    } else if (state.waiting && message.equals(new Message(Kind.GRANT, state.number))) {
      context.cancelTimer("retry");
      context.grant();
      return new State(state.number, false, 0, loan);
    }
    return new State(state.number, state.waiting, state.releaseTries, loan);
  }
}
