package dev.beforehand.faults.locks;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;

/**
 * One client of the lock under test, as a thin adapter over its driver. {@link #tryAcquire}, {@link
 * #release} and a holder's renewals are always called on the thread that connected.
 *
 * <p>An exception means that the outcome is unknown. The harness keeps the client, as a service
 * would. It closes it and connects a new one if a call hangs, or if calls keep failing once the
 * faults have healed. So an adapter needs no retries or timeouts.
 */
public interface LockClient {

  /**
   * The client of a lock that implements {@link Lock}.
   *
   * @param grant what each grant promises, such as {@code Grant.leased(setup.lease())}
   * @param driver what to close with the client
   */
  static LockClient of(Lock lock, Grant grant, AutoCloseable driver) {
    return new LockClient() {
      @Override
      public Optional<Grant> tryAcquire(Duration wait) throws InterruptedException {
        return lock.tryLock(wait.toMillis(), TimeUnit.MILLISECONDS)
            ? Optional.of(grant)
            : Optional.empty();
      }

      @Override
      public void release() {
        lock.unlock();
      }

      @Override
      public void close() throws Exception {
        driver.close();
      }
    };
  }

  /** Likewise, for a lock that implements {@link ReadWriteLock}. */
  static ReadWrite ofReadWrite(ReadWriteLock lock, Grant grant, AutoCloseable driver) {
    LockClient writer = of(lock.writeLock(), grant, driver);
    LockClient reader = of(lock.readLock(), grant, driver);
    return new ReadWrite() {
      @Override
      public Optional<Grant> tryAcquire(Duration wait) throws Exception {
        return writer.tryAcquire(wait);
      }

      @Override
      public void release() throws Exception {
        writer.release();
      }

      @Override
      public Optional<Grant> tryAcquireShared(Duration wait) throws Exception {
        return reader.tryAcquire(wait);
      }

      @Override
      public void releaseShared() throws Exception {
        reader.release();
      }

      @Override
      public void close() throws Exception {
        driver.close();
      }
    };
  }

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

  /** The client of a read-write lock, whose other methods are for exclusive holds. */
  interface ReadWrite extends LockClient {
    /** Like {@link #tryAcquire}, for a hold that other readers may share. */
    Optional<Grant> tryAcquireShared(Duration wait) throws Exception;

    /** Gives up the shared hold that was last granted. */
    void releaseShared() throws Exception;
  }

  /** A client whose lease the harness renews, three times in each lease. */
  interface Renewing extends LockClient {
    /** The new lease, counted from this call, or empty if the service says that it is over. */
    Optional<Duration> renew() throws Exception;

    /**
     * Whether a request waits on a lease too, as in etcd, so that another thread must renew it
     * meanwhile.
     */
    default boolean renewsWhileWaiting() {
      return false;
    }
  }
}
