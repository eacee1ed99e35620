package dev.beforehand.examples.locks.redis;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.CallClient;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import redis.clients.jedis.Jedis;

/** Common calls on Redis, through Lettuce, Jedis, Redisson and Bucket4j with their defaults. */
public final class RedisCalls {
  private static final ClientResources THREADS = ClientResources.create();
  private static final String SET_IF_ABSENT =
      "if redis.call('get', KEYS[1]) then return 0 end redis.call('set', KEYS[1], 'new') return 1";

  private RedisCalls() {}

  public static CallClient lettuceIncrement(ClientSetup setup) {
    RedisClient client = RedisClient.create(THREADS, "redis://" + setup.server());
    RedisCommands<String, String> redis = client.connect().sync();
    return CallClient.of(redis::incr, redis::get, client);
  }

  /** The first caller with an idempotency key is told "OK", and any later one null. */
  public static CallClient lettuceIdempotencyKey(ClientSetup setup) {
    RedisClient client = lettuce(setup);
    RedisCommands<String, String> redis = client.connect().sync();
    return CallClient.of(key -> redis.set(key, "seen", SetArgs.Builder.nx()), redis::get, client);
  }

  public static CallClient lettuceCompareAndSet(ClientSetup setup) {
    RedisClient client = lettuce(setup);
    RedisCommands<String, String> redis = client.connect().sync();
    return CallClient.of(
        key -> redis.eval(SET_IF_ABSENT, ScriptOutputType.INTEGER, key), redis::get, client);
  }

  public static CallClient bucket4j(ClientSetup setup) {
    RedisClient client = lettuce(setup);
    var buckets =
        Bucket4jLettuce.casBasedBuilder(
                client.connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE)))
            .build();
    var ten =
        BucketConfiguration.builder()
            .addLimit(limit -> limit.capacity(10).refillIntervally(10, Duration.ofHours(1)))
            .build();
    return CallClient.of(
        key -> buckets.getProxy(key, () -> ten).tryConsume(1),
        key -> buckets.getProxy(key, () -> ten).getAvailableTokens(),
        client);
  }

  private static RedisClient lettuce(ClientSetup setup) {
    return RedisClient.create(THREADS, "redis://" + setup.server());
  }

  /** It also fits the workload {@code counter}, whose read returns a number. */
  public static CallClient jedisIncrement(ClientSetup setup) {
    Jedis redis = new Jedis(setup.server().host(), setup.server().port());
    return CallClient.of(redis::incr, key -> redis.incrBy(key, 0), redis);
  }

  public static CallClient redissonIncrement(ClientSetup setup) {
    RedissonClient redisson = redisson(setup);
    return CallClient.of(
        key -> redisson.getAtomicLong(key).incrementAndGet(),
        key -> redisson.getAtomicLong(key).get(),
        () -> RedissonLocks.shutDown(redisson));
  }

  public static CallClient redissonCompareAndSet(ClientSetup setup) {
    RedissonClient redisson = redisson(setup);
    return CallClient.of(
        key -> redisson.getAtomicLong(key).compareAndSet(0, 1),
        key -> redisson.getAtomicLong(key).get(),
        () -> RedissonLocks.shutDown(redisson));
  }

  public static CallClient redissonRateLimiter(ClientSetup setup) {
    RedissonClient redisson = redisson(setup);
    return CallClient.of(
        key -> redisson.getRateLimiter(key).trySetRate(RateType.OVERALL, 10, Duration.ofHours(1)),
        key -> redisson.getRateLimiter(key).tryAcquire(),
        key -> redisson.getRateLimiter(key).availablePermits(),
        () -> RedissonLocks.shutDown(redisson));
  }

  private static RedissonClient redisson(ClientSetup setup) {
    return RedissonLocks.connect(RedissonLocks.Mode.SINGLE, setup);
  }
}
