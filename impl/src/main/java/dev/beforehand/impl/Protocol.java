package dev.beforehand.impl;

import dev.beforehand.histories.Event;

/**
 * A distributed lock or global clock: a {@link Service} whose client only requests and releases.
 * The rules for a service's handlers hold for these too.
 *
 * @param <S> the state of one process: an immutable value with {@code equals}, such as a record
 * @param <M> the messages: an enum, a record, or a sealed interface of those
 */
public interface Protocol<S, M> extends Service<S, M> {

  /** The client asks for the lock, or for a stamp. It asks again only after it was answered. */
  S onRequest(S state, Context<M> context);

  /** The client gives the lock up. A global clock has no use for this. */
  default S onRelease(S state, Context<M> context) {
    return state;
  }

  /** Passes the call to {@link #onRequest} or {@link #onRelease}. A release returns at once. */
  @Override
  default S onCall(S state, Request request, Context<M> context) {
    if (!request.name().equals(Event.RELEASE)) {
      return onRequest(state, context);
    }
    S next = onRelease(state, context);
    context.ok(request, null);
    return next;
  }

  /** What the protocol is and what it promises. By default it is a lock. */
  @Override
  default Traits traits() {
    return Traits.lock();
  }
}
