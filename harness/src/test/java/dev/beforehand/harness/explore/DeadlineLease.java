package dev.beforehand.harness.explore;

import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.time.Duration;

/**
 * A try-lock without timers: P0 notes on its own clock when each lease of two seconds ends, and
 * refuses until then.
 */
record DeadlineLease(Bug bug) implements Protocol<DeadlineLease.State, DeadlineLease.Message> {
  private static final long LEASE = Duration.ofSeconds(2).toNanos();

  enum Bug {
    NONE,
    /** The client counts its lease from the grant's arrival, and not from its request. */
    COUNTS_FROM_ARRIVAL,
    /** The server ends a lease on any release, even that of an earlier one. */
    ANY_RELEASE,
    /** The server forgets the deadline in a restart. */
    FORGETS_DEADLINE,
    /** The server forgets its tokens in a restart, and goes on from a low one. */
    FORGETS_TOKEN,
    /** The server rounds the deadline down to a multiple of the lease. */
    ROUNDS_DOWN
  }

  sealed interface Message {}

  record Ask(long sentAt) implements Message {}

  record Grant(long sentAt, long token) implements Message {}

  record Refuse(long sentAt) implements Message {}

  record Release(long token) implements Message {}

  /** The server's latest lease. */
  record Loan(long token, long deadline) {}

  /** {@code askedAt} is 0 unless the client waits. */
  record State(long askedAt, long heldToken, Loan loan) {}

  @Override
  public Traits traits() {
    return Traits.lock().withoutClock().timed().judgedFor("exclusion", "fencing");
  }

  @Override
  public State initial(Context<Message> context) {
    return new State(0, 0, new Loan(0, 0));
  }

  @Override
  public State onRestart(State before, Context<Message> context) {
    return new State(
        0,
        0,
        new Loan(
            bug == Bug.FORGETS_TOKEN ? -before.loan.token : before.loan.token,
            bug == Bug.FORGETS_DEADLINE ? 0 : before.loan.deadline));
  }

  @Override
  public State onRequest(State state, Context<Message> context) {
    context.send(0, new Ask(context.now()));
    return new State(context.now(), 0, state.loan);
  }

  @Override
  public State onRelease(State state, Context<Message> context) {
    context.send(0, new Release(state.heldToken));
    return new State(0, 0, state.loan);
  }

  @Override
  public State onMessage(State state, Received<Message> received, Context<Message> context) {
    Message message = received.message();
    if (message instanceof Ask ask) {
      return new State(
          state.askedAt, state.heldToken, lend(state.loan, received.from(), ask, context));
    }
    if (message instanceof Release release
        && (release.token == state.loan.token || bug == Bug.ANY_RELEASE)) {
      return new State(state.askedAt, state.heldToken, new Loan(state.loan.token, 0));
    }
    if (message instanceof Grant grant && grant.sentAt == state.askedAt) {
      long left = LEASE - (bug == Bug.COUNTS_FROM_ARRIVAL ? 0 : context.now() - grant.sentAt);
      if (left > 0) {
        context.grant(grant.token, Duration.ofNanos(left));
        return new State(0, grant.token, state.loan);
      }
    } else if (!message.equals(new Refuse(state.askedAt))) {
      return state;
    }
    context.fail();
    return new State(0, 0, state.loan);
  }

  private Loan lend(Loan last, int client, Ask ask, Context<Message> context) {
    if (context.now() < last.deadline) {
      context.send(client, new Refuse(ask.sentAt));
      return last;
    }
    long deadline = context.now() + LEASE;
    context.send(client, new Grant(ask.sentAt, last.token + 1));
    return new Loan(
        last.token + 1, bug == Bug.ROUNDS_DOWN ? deadline - deadline % LEASE : deadline);
  }
}
