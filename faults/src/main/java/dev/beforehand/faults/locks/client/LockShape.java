package dev.beforehand.faults.locks.client;

import dev.beforehand.histories.InputException;
import org.jspecify.annotations.Nullable;

/**
 * How many locks a run has, and how many holders each may have. The clients are dealt out to the
 * locks in turn.
 */
public record LockShape(int names, int permits) {
  /** One lock with one holder. */
  public static final LockShape MUTEX = new LockShape(1, 1);

  private static final int MAX = 50;

  public LockShape {
    if (names < 1 || names > MAX || permits < 1 || permits > MAX) {
      throw new InputException("a run has from 1 to " + MAX + " names, and as many permits");
    }
  }

  /** The fewest clients with which each lock has one that must wait. */
  public int leastClients() {
    return names * (permits + 1);
  }

  /** The key of the client's lock in the history, or null if there is only one lock. */
  public @Nullable String keyOf(int client) {
    return names == 1 ? null : Integer.toString(client % names);
  }

  /** The name of the client's lock at the service, given a name that is new in this run. */
  public String nameOf(int client, String ofRun) {
    return names == 1 ? ofRun : ofRun + "-" + keyOf(client);
  }
}
