package dev.beforehand.examples.locks.redis;

import dev.beforehand.examples.locks.servers.RedisSentinel;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/** SET NX PX on whichever server the Sentinel of a {@link RedisSentinel} names as the master. */
public final class SentinelLock implements LockClient {
  private final ClientSetup setup;
  private final String owner = UUID.randomUUID().toString();

  public SentinelLock(ClientSetup setup) {
    this.setup = setup;
  }

  private Jedis master() {
    Address address = setup.servers().get(RedisSentinel.SENTINEL);
    try (Jedis sentinel = new Jedis(address.host(), address.port())) {
      List<String> found = sentinel.sentinelGetMasterAddrByName(RedisSentinel.MASTER);
      Address relay = setup.relayFor(found.get(0), Integer.parseInt(found.get(1)));
      return new Jedis(relay.host(), relay.port());
    }
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) {
    try (Jedis redis = master()) {
      SetParams ifFree = SetParams.setParams().nx().px(setup.lease().toMillis());
      return Optional.ofNullable(redis.set(setup.lock(), owner, ifFree))
          .map(ok -> Grant.leased(setup.lease()));
    }
  }

  @Override
  public void release() {
    try (Jedis redis = master()) {
      redis.eval(RedisLock.DELETE_IF_OWN, 1, setup.lock(), owner);
    }
  }

  @Override
  public void close() {}
}
