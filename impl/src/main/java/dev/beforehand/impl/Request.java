package dev.beforehand.impl;

import dev.beforehand.histories.LockMode;
import org.jspecify.annotations.Nullable;

/**
 * One call of an operation, as a {@link Service} gets it. No two of a run are equal, even across
 * restarts. It may be kept in states and sent in messages, and is answered at its client's process.
 *
 * @param client the process whose client calls
 * @param number how many calls that client has made before
 */
public record Request(int client, int number, Invocation invocation) {

  public String name() {
    return invocation.name();
  }

  public @Nullable String key() {
    return invocation.key();
  }

  /** Whether this is a call on a read-write lock in shared mode. */
  public boolean isShared() {
    return invocation.argument() == LockMode.SHARED;
  }

  public @Nullable Object argument() {
    return invocation.argument();
  }
}
