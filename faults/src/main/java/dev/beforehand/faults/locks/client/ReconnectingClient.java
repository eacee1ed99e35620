package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.ClientSetup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The current connection of one client to the lock. It is kept after an exception, as a service
 * keeps its driver. It is replaced if it hangs, or keeps failing with no fault on it.
 */
final class ReconnectingClient {
  private static final int FAILURES_IN_A_ROW = 3;

  private final LockRunSettings setup;
  private final ClientSetup own;
  private final List<CompletableFuture<?>> closing = new ArrayList<>();
  private @Nullable TimedClient current;
  private int failures;
  private boolean closed;

  /** Begins to connect. */
  ReconnectingClient(LockRunSettings setup, ClientSetup own) {
    this.setup = setup;
    this.own = own;
    current = new TimedClient(setup.connector(), own, setup.callLimit());
  }

  /** The lease that this client asks for. */
  Duration lease() {
    return own.lease();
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

  synchronized void succeeded() {
    failures = 0;
  }

  /** Notes a failed call, and replaces the connection if it is of no more use. */
  synchronized void failed(TimedClient.CallFailedException failure, boolean underFault) {
    failures += underFault ? 0 : 1;
    if (failure.mode == TimedClient.FailureMode.HUNG
        || failure.mode == TimedClient.FailureMode.NOT_CONNECTED
        || failures >= FAILURES_IN_A_ROW) {
      discard();
    }
  }

  synchronized void discard() {
    failures = 0;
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
