package dev.beforehand.examples.locks.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.beforehand.faults.locks.Address;
import io.lettuce.core.resource.ClientResources;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The drivers that Spring Boot would choose, sized for many clients in one JVM. */
final class Drivers {
  private static final ClientResources THREADS = ClientResources.create();

  private Drivers() {}

  static LettuceConnectionFactory redis(Address server, String password) {
    var redis = new RedisStandaloneConfiguration(server.host(), server.port());
    redis.setPassword(password);
    var factory =
        new LettuceConnectionFactory(
            redis, LettuceClientConfiguration.builder().clientResources(THREADS).build());
    factory.start();
    return factory;
  }

  static HikariDataSource mariaDb(Address server) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:mariadb://" + server + "/test?user=test");
    pool.setMaximumPoolSize(1);
    return pool;
  }

  static HikariDataSource postgres(Address server, String password) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl("jdbc:postgresql://" + server + "/postgres?sslmode=disable");
    pool.setUsername("test");
    pool.setPassword(password);
    pool.setMaximumPoolSize(1);
    return pool;
  }
}
