package dev.beforehand.faults.locks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A client's driver, which is replaced after each call whose outcome is unknown. */
final class Connection {
  private final LockSetup setup;
  private final ClientSetup own;
  private final List<CompletableFuture<?>> closing = new ArrayList<>();
  private @Nullable Driver driver;
  private boolean closed;

  Connection(LockSetup setup, ClientSetup own) {
    this.setup = setup;
    this.own = own;
  }

  synchronized Driver driver() {
    if (closed) {
      throw new CancellationException();
    }
    if (driver == null) {
      driver = new Driver(setup.connector(), own, setup.callLimit());
    }
    return driver;
  }

  synchronized void discard() {
    if (driver != null) {
      closing.removeIf(Future::isDone);
      closing.add(driver.close());
      driver = null;
    }
  }

  /** Connects no more, and gives the drivers that are still closing. */
  synchronized List<CompletableFuture<?>> close() {
    closed = true;
    discard();
    return List.copyOf(closing);
  }
}
