package dev.beforehand.impl;

import dev.beforehand.histories.util.PlainValues;

/**
 * A distributed service that answers the operations of a {@link Workload}, as handlers from one
 * state of a process to the next. The same class runs in the simulator, in the model checker and as
 * real processes. {@link Protocol} is the short way to write a lock or a global clock.
 *
 * <p>Each handler is one atomic step. It must be deterministic, must leave the state and message
 * that it is given unchanged, and acts only through its {@link Context}. One instance serves all
 * processes and threads, so it keeps nothing in its own fields but parameters. To be named on the
 * command line, a class needs a constructor that takes nothing, or takes {@link Parameters}.
 *
 * @param <S> the state of one process: an immutable value with {@code equals}, such as a record
 * @param <M> the messages: an enum, a record, or a sealed interface of those
 */
public interface Service<S, M> {

  /** The workload that the service answers, and what it promises. */
  Traits traits();

  /** The state in which a process starts. */
  S initial(Context<M> context);

  /**
   * This process's client calls an operation. It calls again only after it was answered or has
   * timed out, so an earlier request may still be under way.
   */
  S onCall(S state, Request request, Context<M> context);

  /** A message arrives. */
  S onMessage(S state, Received<M> received, Context<M> context);

  /** A timer that this process set has run out. */
  default S onTimer(S state, String timer, Context<M> context) {
    throw new UnsupportedOperationException("the protocol sets a timer but has no onTimer");
  }

  /**
   * A process returns from a crash, with no hold, request or timer. What this keeps of {@code
   * before}, its last state, is what the protocol stores durably. By default that is nothing.
   */
  default S onRestart(S before, Context<M> context) {
    return initial(context);
  }

  /** Whether the model checker goes on from a state. This makes an unbounded protocol finite. */
  default boolean isWithinBounds(S state) {
    return true;
  }

  /** The state in a line, for reports. */
  default String describe(S state) {
    return PlainValues.text(state);
  }
}
