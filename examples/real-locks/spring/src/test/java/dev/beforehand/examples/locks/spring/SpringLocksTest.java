package dev.beforehand.examples.locks.spring;

import static dev.beforehand.examples.locks.servers.Explorations.assertFinds;
import static dev.beforehand.examples.locks.servers.Explorations.assertSound;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.beforehand.examples.locks.servers.Explorations;
import dev.beforehand.examples.locks.servers.Server;
import dev.beforehand.examples.locks.servers.Servers;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.locks.LockReport;
import dev.beforehand.harness.services.ElectionExperiment;
import dev.beforehand.harness.services.ServiceReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.io.ClassPathResource;
import org.springframework.integration.redis.util.RedisLockRegistry.RedisLockType;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** The findings in ShedLock and Spring Integration, on servers that ask for a password. */
class SpringLocksTest {
  /** It looks like a command, which makes it the hardest kind to keep out of a report. */
  private static final String PASSWORD = "SWORDFISH";

  private static Server redis;
  private static Server postgres;

  @BeforeAll
  static void start(@TempDir Path redisFolder, @TempDir Path postgresFolder) throws Exception {
    redis = Servers.redis(redisFolder, PASSWORD);
    postgres = Servers.postgres(postgresFolder, PASSWORD);
    try (HikariDataSource database =
        Drivers.postgres(Address.parse(postgres.address()), PASSWORD)) {
      var schema =
          new ClassPathResource("org/springframework/integration/jdbc/schema-postgresql.sql");
      new ResourceDatabasePopulator(schema).execute(database);
      new JdbcTemplate(database)
          .execute(
              "CREATE TABLE shedlock (name TEXT PRIMARY KEY, lock_until TIMESTAMP, locked_at TIMESTAMP, locked_by TEXT)");
    }
  }

  @AfterAll
  static void stop() throws InterruptedException {
    redis.stop();
    postgres.stop();
  }

  @Test
  void shedLocksResentDeleteFreesTheNextHoldersLock() throws IOException {
    LockExperiment lock =
        LockExperiment.of("shedlock-redis", ShedLock.onRedis(PASSWORD, false), redis.address());
    LockReport report =
        assertFinds(lock, "release 1 reply-lost-fin until-rival-holds", "single-grant");
    assertThat(report.toString()).contains("sends the same request again", "[DEL <lock>]");
    assertNoPassword(report);
  }

  @Test
  void safeUpdateAvoidsThat() {
    assertSound(
        LockExperiment.of("shedlock-safe", ShedLock.onRedis(PASSWORD, true), redis.address()));
  }

  @Test
  void springRenewsALockForEverAfterAFailedUnlock() throws IOException {
    var connector = SpringLocks.onRedis(PASSWORD, RedisLockType.SPIN_LOCK, true);
    LockExperiment lock = LockExperiment.of("spring-redis", connector, redis.address());
    assertNoPassword(assertFinds(lock, "release 1 request-lost-rst at-once", "progress"));
  }

  @Test
  void shedLockGrantsALeaseThatRanOutBehindARowLock() throws IOException {
    LockExperiment lock =
        LockExperiment.of("shedlock-jdbc", ShedLock.onPostgres(PASSWORD), postgres.address());
    assertNoPassword(assertFinds(lock, "release 2 silent for-good", "single-grant"));
  }

  @Test
  void springGrantsALeaseThatRanOutBehindARowLock() throws IOException {
    LockExperiment lock =
        LockExperiment.of("spring-jdbc", SpringLocks.onPostgres(PASSWORD), postgres.address());
    assertNoPassword(assertFinds(lock, "acquire 4 silent for-good", "single-grant"));
  }

  @TestFactory
  List<DynamicTest> andOnMariaDb(@TempDir Path folder) {
    return Explorations.ifThorough(
        "MariaDB",
        () -> {
          Server maria = Servers.mariadb(folder);
          try (HikariDataSource database = Drivers.mariaDb(maria.clientAddress())) {
            new JdbcTemplate(database)
                .execute(
                    "CREATE TABLE shedlock (name VARCHAR(64) PRIMARY KEY, lock_until DATETIME(3), locked_at DATETIME(3), locked_by TEXT)");
            assertFinds(
                LockExperiment.of("shedlock-mariadb", ShedLock.onMariaDb(), maria.address()),
                "acquire 3 silent for-good",
                "single-grant");
          } finally {
            maria.stop();
          }
        });
  }

  @TestFactory
  List<DynamicTest> shedLocksLateUnlockOnMongoDbFreesTheNextHoldersLock(@TempDir Path folder) {
    return Explorations.ifThorough(
        "MongoDB",
        () -> {
          Server mongo = Servers.mongodb(folder);
          try {
            assertFinds(
                LockExperiment.of("shedlock-mongodb", ShedLock::onMongo, mongo.address()),
                "release 1 request-held until-rival-holds",
                "single-grant");
          } finally {
            mongo.stop();
          }
        });
  }

  @Test
  void springsLeaderLeadsOnBesideItsSuccessorAndNeverAgainAfterARestart() throws IOException {
    ElectionExperiment election =
        ElectionExperiment.of(
                "spring-initiator",
                (setup, leadership) -> new SpringElection(setup, PASSWORD, leadership),
                redis.address())
            .patience(Duration.ofSeconds(15));
    assertNoPassword(
        assertFinds(election, "hold 1 request-held until-rival-holds", "single-leader")
            .assertViolates("eventual-leader"));
  }

  /** Its waiters are woken only by an unlock, so long waits would sleep through the pause. */
  @Test
  void aStalledHolderOfSpringsPubSubLockLosesAnUpdate() {
    var connector = SpringLocks.onRedis(PASSWORD, RedisLockType.PUB_SUB_LOCK, false);
    LockExperiment.of("spring-pub-sub", connector, redis.address())
        .lease(Duration.ofSeconds(1))
        .grants(20)
        .faults("pause")
        .runs(20)
        .assertViolates("no-lost-update");
  }

  @Test
  void aLoginToPostgresAfterACutIsInNoFile() throws IOException {
    assertNoPassword(
        LockExperiment.of("shedlock-login", ShedLock.onPostgres(PASSWORD), postgres.address())
            .cut("release 1 reply-lost-rst at-once")
            .assertHolds());
  }

  private static void assertNoPassword(ServiceReport report) throws IOException {
    assertThat(report.toString()).doesNotContain(PASSWORD);
    // Other modules write to this folder meanwhile, under other names.
    try (Stream<Path> files = Files.list(report.page().getParent())) {
      assertThat(
              files.filter(file -> file.getFileName().toString().matches("(shedlock|spring)-.*")))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain(PASSWORD));
    }
  }
}
