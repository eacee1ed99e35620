package dev.beforehand.faults.services.session;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The current connection of one client to the service. It is kept after an exception, as a service
 * keeps its driver. It is replaced if it hangs, or keeps failing with no fault on it.
 */
public final class ReconnectingClient<C> {
  private static final int FAILURES_IN_A_ROW = 3;

  private final Duration lease;
  private final Supplier<TimedClient<C>> connect;
  private final List<CompletableFuture<?>> closing = new ArrayList<>();
  private @Nullable TimedClient<C> current;
  private int failures;
  private boolean closed;

  /** Begins to connect. */
  ReconnectingClient(Duration lease, Supplier<TimedClient<C>> connect) {
    this.lease = lease;
    this.connect = connect;
    current = connect.get();
  }

  /** The lease that this client asks for. */
  public Duration lease() {
    return lease;
  }

  public synchronized TimedClient<C> current() {
    if (closed) {
      throw new CancellationException();
    }
    if (current == null) {
      current = connect.get();
    }
    return current;
  }

  public synchronized void succeeded() {
    failures = 0;
  }

  /** Notes a failed call, and replaces the connection if it is of no more use. */
  public synchronized void failed(TimedClient.CallFailedException failure, boolean underFault) {
    failures += underFault ? 0 : 1;
    if (failure.mode == TimedClient.FailureMode.HUNG
        || failure.mode == TimedClient.FailureMode.NOT_CONNECTED
        || failures >= FAILURES_IN_A_ROW) {
      discard();
    }
  }

  public synchronized void discard() {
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
