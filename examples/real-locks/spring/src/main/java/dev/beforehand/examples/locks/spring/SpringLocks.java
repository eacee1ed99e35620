package dev.beforehand.examples.locks.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.integration.jdbc.lock.DefaultLockRepository;
import org.springframework.integration.jdbc.lock.JdbcLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Spring Integration's lock registries, whose locks are plain {@code Lock}s. */
public final class SpringLocks {
  private SpringLocks() {}

  /** A registry on Redis, which renews its locks by itself if it is {@code renewing}. */
  public static LockClient.Connector onRedis(
      String password, RedisLockType type, boolean renewing) {
    return setup -> {
      LettuceConnectionFactory redis = Drivers.redis(setup.server(), password);
      RedisLockRegistry registry = new RedisLockRegistry(redis, "locks", setup.lease());
      registry.setRedisLockType(type);
      ThreadPoolTaskScheduler renewals = new ThreadPoolTaskScheduler();
      if (renewing) {
        renewals.initialize();
        registry.setRenewalTaskScheduler(renewals);
      }
      AutoCloseable driver =
          () -> {
            renewals.destroy();
            registry.destroy();
            redis.destroy();
          };
      return LockClient.of(registry.obtain(setup.lock()), Grant.leased(setup.lease()), driver);
    };
  }

  /** A registry on PostgreSQL. */
  public static LockClient.Connector onPostgres(String password) {
    return setup -> {
      HikariDataSource database = Drivers.postgres(setup.server(), password);
      DefaultLockRepository repository = new DefaultLockRepository(database);
      repository.setTransactionManager(new JdbcTransactionManager(database));
      repository.afterPropertiesSet();
      repository.afterSingletonsInstantiated();
      JdbcLockRegistry registry = new JdbcLockRegistry(repository, setup.lease());
      return LockClient.of(registry.obtain(setup.lock()), Grant.leased(setup.lease()), database);
    };
  }
}
