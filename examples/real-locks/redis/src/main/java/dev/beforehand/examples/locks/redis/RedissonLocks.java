package dev.beforehand.examples.locks.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import org.redisson.Redisson;
import org.redisson.api.RLock;
import org.redisson.api.RSemaphore;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** Redisson's locks, which its own watchdog renews, and its semaphore. */
public final class RedissonLocks {
  /** How Redisson is told of its server. */
  public enum Mode {
    SINGLE,
    /** As for a managed Redis with replicas, though here there is only the master. */
    REPLICATED
  }

  private static final EventLoopGroup THREADS =
      new MultiThreadIoEventLoopGroup(
          2, new DefaultThreadFactory("redisson", true), NioIoHandler.newFactory());

  private RedissonLocks() {}

  /** A lock of some kind, such as {@code RedissonClient::getLock}. */
  public static LockClient.Connector lock(
      Mode mode, BiFunction<RedissonClient, String, RLock> kind) {
    return setup -> {
      RedissonClient redisson = connect(mode, setup);
      return LockClient.of(
          kind.apply(redisson, setup.lock()),
          Grant.leased(setup.lease()),
          () -> shutDown(redisson));
    };
  }

  /** A read-write lock. */
  public static LockClient.Connector readWriteLock(Mode mode) {
    return setup -> {
      RedissonClient redisson = connect(mode, setup);
      return LockClient.ofReadWrite(
          redisson.getReadWriteLock(setup.lock()),
          Grant.leased(setup.lease()),
          () -> shutDown(redisson));
    };
  }

  /** A semaphore, which has no lease. */
  public static LockClient.Connector semaphore(Mode mode, int permits) {
    return setup -> {
      RedissonClient redisson = connect(mode, setup);
      RSemaphore semaphore = redisson.getSemaphore(setup.lock());
      semaphore.trySetPermits(permits);
      return new LockClient() {
        @Override
        public Optional<Grant> tryAcquire(Duration wait) throws InterruptedException {
          return semaphore.tryAcquire(wait) ? Optional.of(Grant.untilReleased()) : Optional.empty();
        }

        @Override
        public void release() {
          semaphore.release();
        }

        @Override
        public void close() {
          shutDown(redisson);
        }
      };
    };
  }

  private static RedissonClient connect(Mode mode, ClientSetup setup) {
    Config config =
        new Config().setLockWatchdogTimeout(setup.lease().toMillis()).setEventLoopGroup(THREADS);
    String address = "redis://" + setup.server();
    if (mode == Mode.SINGLE) {
      config.useSingleServer().setAddress(address).setConnectionMinimumIdleSize(1);
    } else {
      config
          .useReplicatedServers()
          .addNodeAddress(address)
          .setMasterConnectionMinimumIdleSize(1)
          .setSlaveConnectionMinimumIdleSize(1);
    }
    return Redisson.create(config);
  }

  private static void shutDown(RedissonClient redisson) {
    redisson.shutdown(0, 1000, MILLISECONDS);
  }
}
