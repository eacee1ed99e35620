package com.example.lock;

/** {@link TicketLock} without its bug: a late copy of a GRANT counts for no later request. */
public final class FixedTicketLock extends TicketLock {
  @Override
  boolean mayEnter(State state, Grant grant) {
    return state.waiting() && grant.ticket().equals(state.ticket());
  }
}
