package dev.beforehand.faults.locks.client;

import dev.beforehand.faults.locks.Grant;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Makes a fault begin while a lock holder is between its read and its write. The fault waits for
 * the holder to get there, and the holder waits until the fault lets it go on.
 */
public final class HolderRendezvous {
  private final CountDownLatch arrived = new CountDownLatch(1);
  private final CountDownLatch letGo = new CountDownLatch(1);
  private final CountDownLatch healed = new CountDownLatch(1);

  /** Whether the holder comes within the limit. */
  boolean awaitHolder(Duration limit) throws InterruptedException {
    return arrived.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Lets a holder with a lease go on. */
  public void letGo() {
    letGo.countDown();
  }

  public void heal() {
    letGo();
    healed.countDown();
  }

  /** Keeps a holder until it may go on or, if no lease hurries it, until the fault has healed. */
  void arrive(Grant grant) throws InterruptedException {
    arrived.countDown();
    (grant.lease() == null ? healed : letGo).await();
  }
}
