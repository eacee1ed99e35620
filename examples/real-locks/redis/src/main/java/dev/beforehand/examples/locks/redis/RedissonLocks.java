package dev.beforehand.examples.locks.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.beforehand.examples.locks.servers.RedisSentinel;
import dev.beforehand.faults.locks.Address;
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
import org.redisson.misc.RedisURI;

/** Redisson's locks, which its own watchdog renews, and its semaphore. */
public final class RedissonLocks {
  /** How Redisson is told of its server. */
  public enum Mode {
    SINGLE,
    /** As for a managed Redis with replicas, though here there is only the master. */
    REPLICATED,
    /** It asks the Sentinel of a {@link RedisSentinel} for the master. */
    SENTINEL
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

  /** A lock that says that its watchdog renews it. A {@code leaseTime} turns that watchdog off. */
  public static LockClient.Connector renewedLock(boolean withLeaseTime) {
    return setup -> {
      RedissonClient redisson = connect(Mode.SINGLE, setup);
      RLock lock = redisson.getLock(setup.lock());
      long leaseTime = withLeaseTime ? setup.lease().toMillis() : -1;
      return new LockClient() {
        @Override
        public Optional<Grant> tryAcquire(Duration wait) throws InterruptedException {
          return lock.tryLock(wait.toMillis(), leaseTime, MILLISECONDS)
              ? Optional.of(Grant.renewedByDriver(setup.lease()))
              : Optional.empty();
        }

        @Override
        public void release() {
          lock.unlock();
        }

        @Override
        public void close() {
          shutDown(redisson);
        }
      };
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

  static RedissonClient connect(Mode mode, ClientSetup setup) {
    Config config =
        new Config().setLockWatchdogTimeout(setup.lease().toMillis()).setEventLoopGroup(THREADS);
    String address = "redis://" + setup.server();
    if (mode == Mode.SINGLE) {
      config.useSingleServer().setAddress(address).setConnectionMinimumIdleSize(1);
    } else if (mode == Mode.SENTINEL) {
      config
          .useSentinelServers()
          .setMasterName(RedisSentinel.MASTER)
          .addSentinelAddress("redis://" + setup.servers().get(RedisSentinel.SENTINEL))
          .setCheckSentinelsList(false)
          .setSentinelsDiscovery(false)
          .setMasterConnectionMinimumIdleSize(1)
          .setSlaveConnectionMinimumIdleSize(1)
          .setNatMapper(
              found -> {
                Address relay = setup.relayFor(found.getHost(), found.getPort());
                return new RedisURI(found.getScheme(), relay.host(), relay.port());
              });
    } else {
      config
          .useReplicatedServers()
          .addNodeAddress(address)
          .setMasterConnectionMinimumIdleSize(1)
          .setSlaveConnectionMinimumIdleSize(1);
    }
    return Redisson.create(config);
  }

  static void shutDown(RedissonClient redisson) {
    redisson.shutdown(0, 1000, MILLISECONDS);
  }
}
