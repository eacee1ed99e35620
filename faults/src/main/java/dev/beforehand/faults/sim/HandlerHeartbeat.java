package dev.beforehand.faults.sim;

import static java.util.Objects.requireNonNull;

import dev.beforehand.faults.run.Run;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Lets another thread see whether a simulating thread is stuck in a handler. A watcher calls {@link
 * #beats} now and then; if a handler is running and the count stays the same, it is the same call.
 */
public final class HandlerHeartbeat {
  private static final ThreadLocal<HandlerHeartbeat> CURRENT =
      ThreadLocal.withInitial(HandlerHeartbeat::new);

  private static final long ABANDONED = -1;

  // Odd while a handler runs. Its release stores publish the cluster to the watcher.
  private final AtomicLong beats = new AtomicLong();
  private @Nullable SimulatedCluster cluster;

  private HandlerHeartbeat() {}

  /** The pulse of the calling thread. */
  public static HandlerHeartbeat current() {
    return CURRENT.get();
  }

  void enter(SimulatedCluster running) {
    cluster = running;
    beats.setRelease(beats.getPlain() + 1);
  }

  /** Throws if the watcher has taken the run away, which this thread must then leave alone. */
  void leave() {
    if (beats.getAndIncrement() == ABANDONED) {
      throw new CancellationException("the handler returned too late");
    }
    cluster = null;
  }

  /** A number that identifies the running call of a handler, or -1 if none is running. */
  public long beats() {
    long count = beats.getAcquire();
    return count % 2 == 1 ? count : -1;
  }

  /** Takes the run up to this call away from its thread, unless the call has returned by now. */
  public Optional<Run> abandon(long call, Duration waited) {
    return beats.compareAndSet(call, ABANDONED)
        ? Optional.of(requireNonNull(cluster).abandon(waited))
        : Optional.empty();
  }
}
