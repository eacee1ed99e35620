package dev.beforehand.examples.locks.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.util.Optional;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's RLock, which its own watchdog renews. It has no fencing token. */
public final class RedissonLock implements LockClient {
  private final RedissonClient redisson;
  private final RLock lock;
  private final Duration lease;

  public RedissonLock(ClientSetup setup) {
    lease = setup.lease();
    Config config = new Config().setLockWatchdogTimeout(lease.toMillis()).setNettyThreads(2);
    config
        .useSingleServer()
        .setAddress("redis://" + setup.server())
        .setConnectionMinimumIdleSize(1);
    redisson = Redisson.create(config);
    lock = redisson.getLock(setup.lock());
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) throws InterruptedException {
    return lock.tryLock(wait.toMillis(), MILLISECONDS)
        ? Optional.of(Grant.leased(lease))
        : Optional.empty();
  }

  @Override
  public void release() {
    lock.unlock();
  }

  @Override
  public void close() {
    redisson.shutdown(0, 1000, MILLISECONDS);
  }
}
