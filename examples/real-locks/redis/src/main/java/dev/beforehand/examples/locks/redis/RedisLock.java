package dev.beforehand.examples.locks.redis;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

/** SET NX PX on one server. It has no fencing token. */
public final class RedisLock implements LockClient {
  static final String DELETE_IF_OWN =
      "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end";

  private final ClientSetup setup;
  private final Jedis redis;
  private final String owner = UUID.randomUUID().toString();

  public RedisLock(ClientSetup setup) {
    this.setup = setup;
    redis = new Jedis(setup.server().host(), setup.server().port(), 0);
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) {
    SetParams ifFree = SetParams.setParams().nx().px(setup.lease().toMillis());
    return Optional.ofNullable(redis.set(setup.lock(), owner, ifFree))
        .map(ok -> Grant.leased(setup.lease()));
  }

  @Override
  public void release() {
    redis.eval(DELETE_IF_OWN, 1, setup.lock(), owner);
  }

  @Override
  public void close() {
    redis.close();
  }
}
