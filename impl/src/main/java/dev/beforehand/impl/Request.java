package dev.beforehand.impl;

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

  public @Nullable Object argument() {
    return invocation.argument();
  }
}
