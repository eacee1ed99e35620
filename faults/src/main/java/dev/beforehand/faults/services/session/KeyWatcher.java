package dev.beforehand.faults.services.session;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.beforehand.faults.proxy.Relay;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts the requests of one client that name the run's key. */
final class KeyWatcher implements Relay.Tap {
  private final String key;
  private final AtomicLong named = new AtomicLong();
  private volatile @Nullable Runnable onNextRequest;

  KeyWatcher(String key) {
    this.key = key;
  }

  long named() {
    return named.get();
  }

  /** Runs a task once, before the next request goes on, so that its caller still waits. */
  void beforeNextRequest(Runnable task) {
    onNextRequest = task;
  }

  @Override
  public boolean arrived(Relay.Connection connection, Relay.Flow flow, byte[] bytes) {
    Runnable task = onNextRequest;
    if (task != null && flow == Relay.Flow.REQUESTS) {
      onNextRequest = null;
      task.run();
    }
    return true;
  }

  @Override
  public void delivering(Relay.Connection connection, Relay.Flow flow, byte[] bytes) {
    if (flow == Relay.Flow.REQUESTS && new String(bytes, ISO_8859_1).contains(key)) {
      named.incrementAndGet();
    }
  }
}
