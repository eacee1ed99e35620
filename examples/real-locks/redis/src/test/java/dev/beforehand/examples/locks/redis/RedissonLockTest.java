package dev.beforehand.examples.locks.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.examples.locks.redis.RedissonLocks.Mode;
import dev.beforehand.examples.locks.servers.Explorations;
import dev.beforehand.harness.locks.LockExperiment;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.redisson.api.RedissonClient;

class RedissonLockTest extends RedisContract {
  RedissonLockTest() {
    super("redis-redisson", RedissonLocks.lock(Mode.SINGLE, RedissonClient::getLock), 1);
  }

  @Test
  void grantsTwiceAfterAnEmptyRestart() {
    assertThatARestartGrantsTwice();
  }

  @TestFactory
  List<DynamicTest> itsWatchdogKeepsTheLockUnlessALeaseTimeTurnsItOff() {
    String longHold = "hold 1 uncut until-rival-holds";
    return Explorations.ifThorough(
        "a long hold",
        () -> {
          Explorations.assertFinds(
              lock("redisson-lease-time", RedissonLocks.renewedLock(true)), longHold, "renewal");
          lock("redisson-watchdog", RedissonLocks.renewedLock(false))
              .cut(longHold)
              .runs(10)
              .assertHolds();
        });
  }

  @Test
  void aResentReleaseAddsAPermitToASemaphore() {
    LockExperiment lock = lock("redisson-semaphore", RedissonLocks.semaphore(Mode.REPLICATED, 1));
    Explorations.assertFinds(lock, "release 1 reply-lost-fin at-once", "single-grant");
  }

  @Test
  void readersShareAReadWriteLockAndAWriterWaitsForThem() {
    lock("redisson-read-write", RedissonLocks.readWriteLock(Mode.SINGLE))
        .script(
            "two readers and a writer",
            script -> {
              script.acquireShared(0);
              script.acquireShared(1);
              script.request(2);
              script.finish(0);
              script.await(2, Duration.ofMillis(300));
            })
        .runs(1)
        .assertHolds();
  }

  @TestFactory
  List<DynamicTest> itsReadWriteLockSurvivesEveryCut() {
    return Explorations.soundIfThorough(
        lock("redisson-read-write", RedissonLocks.readWriteLock(Mode.SINGLE)));
  }

  @Test
  void aResentReleaseLetsThreeHoldTwoPermits() {
    lock("redisson-two-permits", RedissonLocks.semaphore(Mode.REPLICATED, 2))
        .permits(2)
        .cut("release 1 reply-lost-fin at-once")
        .assertViolates("single-grant");
  }

  /** The lease must outlast Redisson's timeout of 3 s. */
  @Test
  void aResentAcquireReentersSoThatUnlockLeavesTheLockTaken() {
    LockExperiment lock =
        lock("redisson-replicated", RedissonLocks.lock(Mode.REPLICATED, RedissonClient::getLock))
            .lease(Duration.ofSeconds(5))
            .casesAtOnce(50);
    assertThat(
            Explorations.assertFinds(lock, "acquire 1 reply-lost-fin at-once", "progress")
                .toString())
        .contains("release returned normally");
  }
}
