package dev.beforehand.examples.locks.spring;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.zaxxer.hikari.HikariDataSource;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import net.javacrumbs.shedlock.provider.mongo.MongoLockProvider;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;

/** ShedLock, with {@code lockAtMostFor} as the lease and {@code extend} as the renewal. */
public final class ShedLock implements LockClient.Renewing {
  private final ClientSetup setup;
  private final LockProvider provider;
  private final AutoCloseable driver;
  private Optional<SimpleLock> held = Optional.empty();

  private ShedLock(ClientSetup setup, LockProvider provider, AutoCloseable driver) {
    this.setup = setup;
    this.provider = provider;
    this.driver = driver;
  }

  /** On Redis through Lettuce. ShedLock's default for {@code safeUpdate} is false. */
  public static Connector onRedis(String password, boolean safeUpdate) {
    return setup -> {
      LettuceConnectionFactory redis = Drivers.redis(setup.server(), password);
      LockProvider provider = new RedisLockProvider.Builder(redis).safeUpdate(safeUpdate).build();
      return new ShedLock(setup, provider, redis::destroy);
    };
  }

  /** On MongoDB. */
  public static LockClient onMongo(ClientSetup setup) {
    MongoClient mongo =
        MongoClients.create(
            "mongodb://" + setup.server() + "/?directConnection=true&maxPoolSize=2");
    return new ShedLock(setup, new MongoLockProvider(mongo.getDatabase("test")), mongo);
  }

  /** On PostgreSQL, by the database's clock. */
  public static Connector onPostgres(String password) {
    return onDatabase(server -> Drivers.postgres(server, password));
  }

  /** On MariaDB, likewise. */
  public static Connector onMariaDb() {
    return onDatabase(Drivers::mariaDb);
  }

  private static Connector onDatabase(Function<Address, HikariDataSource> pool) {
    return setup -> {
      HikariDataSource database = pool.apply(setup.server());
      var configuration =
          JdbcTemplateLockProvider.Configuration.builder()
              .withJdbcTemplate(new JdbcTemplate(database))
              // The default is the host's name, which the clients in one JVM share.
              .withLockedByValue(UUID.randomUUID().toString())
              .usingDbTime()
              .build();
      return new ShedLock(setup, new JdbcTemplateLockProvider(configuration), database);
    };
  }

  @Override
  public Optional<Grant> tryAcquire(Duration wait) {
    held =
        provider.lock(
            new LockConfiguration(Instant.now(), setup.lock(), setup.lease(), Duration.ZERO));
    return held.map(lock -> Grant.leased(setup.lease()));
  }

  @Override
  public Optional<Duration> renew() {
    held = held.flatMap(lock -> lock.extend(setup.lease(), Duration.ZERO));
    return held.map(lock -> setup.lease());
  }

  @Override
  public void release() {
    held.ifPresent(SimpleLock::unlock);
  }

  @Override
  public void close() throws Exception {
    driver.close();
  }
}
