package dev.beforehand.examples.locks.redis;

import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.params.SetParams;

/** SET NX PX on a majority of independent servers. It has no fencing token. */
public final class Redlock implements LockClient {
  private static final int TIMEOUT_MILLIS = 500;

  private final ClientSetup setup;
  private final List<RedisClient> servers;
  private String owner = "";

  public Redlock(ClientSetup setup) {
    this.setup = setup;
    servers = setup.servers().stream().map(Redlock::connect).toList();
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) {
    owner = UUID.randomUUID().toString();
    // A hundredth of the lease allows for clocks that drift.
    Duration valid = setup.lease().minus(setup.lease().dividedBy(100));
    SetParams ifFree = SetParams.setParams().nx().px(setup.lease().toMillis());
    long start = System.nanoTime();
    int votes = askAll(redis -> redis.set(setup.lock(), owner, ifFree));
    if (votes > servers.size() / 2 && System.nanoTime() - start < valid.toNanos()) {
      return Optional.of(Grant.leased(valid));
    }
    release();
    return Optional.empty();
  }

  @Override
  public void release() {
    askAll(redis -> redis.eval(RedisLock.DELETE_IF_OWN, 1, setup.lock(), owner));
  }

  @Override
  public void close() {
    servers.forEach(RedisClient::close);
  }

  /** How many servers answer OK. */
  private int askAll(Function<RedisClient, Object> command) {
    int agreed = 0;
    for (RedisClient server : servers) {
      try {
        agreed += "OK".equals(command.apply(server)) ? 1 : 0;
      } catch (JedisConnectionException e) {
        // A server that does not answer has no vote.
      }
    }
    return agreed;
  }

  private static RedisClient connect(Address server) {
    return RedisClient.builder()
        .hostAndPort(server.host(), server.port())
        .clientConfig(DefaultJedisClientConfig.builder().timeoutMillis(TIMEOUT_MILLIS).build())
        .build();
  }
}
