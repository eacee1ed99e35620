package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.locks.ClientSetup;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The current connection of one client to the lock. It is discarded after each call whose outcome
 * is unknown, and a new one is made on the next use.
 */
final class ReconnectingClient {
  private final LockRunSettings setup;
  private final ClientSetup own;
  private final List<CompletableFuture<?>> closing = new ArrayList<>();
  private @Nullable TimedClient current;
  private boolean closed;

  ReconnectingClient(LockRunSettings setup, ClientSetup own) {
    this.setup = setup;
    this.own = own;
  }

  synchronized TimedClient current() {
    if (closed) {
      throw new CancellationException();
    }
    if (current == null) {
      current = new TimedClient(setup.connector(), own, setup.callLimit());
    }
    return current;
  }

  synchronized void discard() {
    if (current != null) {
      closing.removeIf(Future::isDone);
      closing.add(current.close());
      current = null;
    }
  }

  /** Connects no more, and returns the futures of the clients that are still closing. */
  synchronized List<CompletableFuture<?>> close() {
    closed = true;
    discard();
    return List.copyOf(closing);
  }
}
