package dev.beforehand.harness.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.locks.KeyValueServer;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A test on a store in this JVM. */
@Timeout(300)
abstract class StoreTest {
  static final long DAY = Duration.ofDays(1).toMillis();

  @TempDir Path out;
  KeyValueServer store;

  @BeforeEach
  void startStore() throws IOException {
    store = new KeyValueServer();
  }

  @AfterEach
  void stopStore() throws IOException {
    store.close();
  }

  static void assumeToxiproxy() {
    if (Toxiproxy.onPath().isEmpty()) {
      System.out.println(
          "SKIPPED: random faults on real services need toxiproxy-server on the PATH");
    }
    assumeTrue(Toxiproxy.onPath().isPresent());
  }

  /** The saved history of the first failure is judged alike, and no file has the password. */
  void assertSavedWithoutPassword(ServiceReport report, String property) throws IOException {
    History saved = JsonReader.parse(Files.readString(report.files().get(0).history()));
    assertThat(Checker.check(saved).verdict(property)).isEqualTo(Verdict.VIOLATED);
    assertThat(report.toString()).doesNotContain(KeyValueServer.PASSWORD);
    try (Stream<Path> files = Files.walk(out)) {
      assertThat(files.filter(Files::isRegularFile))
          .allSatisfy(file -> assertThat(file).content().doesNotContain(KeyValueServer.PASSWORD));
    }
  }

  /** Something to ask of the store. */
  interface Request {
    String send(String command, String key, String value, long millis) throws IOException;
  }

  /** A lock that sets a key if it is free, and deletes it if it is its own. */
  static class StoreLock implements LockClient {
    final ClientSetup setup;
    final Request store;
    private final AutoCloseable driver;

    StoreLock(ClientSetup setup, Request store, AutoCloseable driver) {
      this.setup = setup;
      this.store = store;
      this.driver = driver;
    }

    StoreLock(ClientSetup setup) {
      this(setup, new KeyValueServer.Driver(setup.server()));
    }

    private StoreLock(ClientSetup setup, KeyValueServer.Driver driver) {
      this(setup, driver::call, driver);
    }

    boolean ask(String command) throws IOException {
      return store
          .send(command, setup.lock(), "client" + setup.client(), setup.lease().toMillis())
          .equals(KeyValueServer.YES);
    }

    @Override
    public Optional<Grant> tryAcquire(Duration wait) throws IOException {
      return ask("SETNX") ? Optional.of(Grant.leased(setup.lease())) : Optional.empty();
    }

    @Override
    public void release() throws IOException {
      ask("DELOWN");
    }

    @Override
    public void close() throws Exception {
      driver.close();
    }
  }
}
