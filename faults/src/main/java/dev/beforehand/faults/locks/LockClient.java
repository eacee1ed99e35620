package dev.beforehand.faults.locks;

import java.time.Duration;
import java.util.Optional;

/**
 * One client of the lock under test, as a thin adapter over its driver. {@link #tryAcquire} and
 * {@link #release} are always called on the thread that connected.
 *
 * <p>An exception means that the outcome is unknown. The harness then closes this client and
 * connects a new one, as it does when a call hangs. So an adapter needs no retries or timeouts.
 */
public interface LockClient {

  /**
   * Tries once to take the lock. It may block for up to {@code wait}, or return at once.
   *
   * @return the grant, or empty if this client surely does not hold the lock
   */
  Optional<Grant> tryAcquire(Duration wait) throws Exception;

  /** Gives up the lock that was last granted, which may have been lost since. */
  void release() throws Exception;

  /** Frees the connection. It comes on a thread of its own, maybe while a call hangs. */
  void close() throws Exception;

  /** Makes clients; most often the adapter's constructor. */
  interface Connector {
    LockClient connect(ClientSetup setup) throws Exception;
  }

  /** A client whose lease the harness renews, three times in each lease, on another thread. */
  interface Renewing extends LockClient {
    /** The new lease, counted from this call, or empty if the service says that it is over. */
    Optional<Duration> renew() throws Exception;

    /** Whether a request waits on a lease too, as in etcd, so that it needs renewing meanwhile. */
    default boolean renewsWhileWaiting() {
      return false;
    }
  }
}
