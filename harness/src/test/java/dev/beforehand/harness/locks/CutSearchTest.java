package dev.beforehand.harness.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.harness.locks.KeyValueLock.Flaw;
import dev.beforehand.harness.services.ServiceReport;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Explores locks with known flaws, on servers in this JVM. */
@Timeout(300)
class CutSearchTest {
  private static final Duration LEASE = Duration.ofMillis(300);

  @TempDir Path out;
  private final List<KeyValueServer> servers = new ArrayList<>();
  private final List<Address> relays = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() throws IOException {
    for (KeyValueServer server : servers) {
      server.close();
    }
  }

  private LockExperiment lock(Flaw flaw) throws IOException {
    return lock(setup -> new KeyValueLock(setup, flaw), 1);
  }

  private LockExperiment lock(LockClient.Connector connector, int count) throws IOException {
    String[] addresses = new String[count];
    for (int i = 0; i < count; i++) {
      servers.add(new KeyValueServer());
      addresses[i] = servers.get(servers.size() - 1).address();
    }
    LockClient.Connector watched =
        setup -> {
          relays.addAll(setup.servers());
          return connector.connect(setup);
        };
    return LockExperiment.of("store", watched, addresses)
        .lease(LEASE)
        .casesAtOnce(70)
        .reportTo(out);
  }

  @Test
  void aSoundLockHoldsInEveryCaseAndLeavesNothingBehind() throws Exception {
    LockReport report = lock(Flaw.NONE).explore().assertHolds();

    assertThat(report.cases()).allMatch(ServiceReport.Case::reached);
    assertThat(report.cases().stream().map(one -> one.cut().phase()).distinct())
        .containsExactly(Cut.Phase.ACQUIRE, Cut.Phase.WAIT, Cut.Phase.RENEW, Cut.Phase.RELEASE);
    assertThat(report.title()).contains("70 cases ran, 0 never reached their cut");
    assertNothingIsLeft();
  }

  @Test
  void theStoryOfACutShowsTheCulpritAndNoCredential() throws Exception {
    String cut = "release 1 reply-lost-fin until-rival-holds";
    LockReport report = lock(Flaw.RESENDS_DELETE).cut(cut).assertViolates("single-grant");

    assertThat(report.toString())
        .contains("in P0's release, the reply [yes] to [DELOWN <lock> …")
        .contains("P0 sends a request that reaches the server while P1 holds the lock: [DEL <lock>")
        .contains(".cut(\"" + cut + "\") violates single-grant")
        .containsPattern("shown in [123] of 3 repeats");
    assertThat(Files.readString(report.cases().get(0).history())).contains(cut);
    assertThat(Files.readString(report.page())).contains("The whole history");
    assertNoPassword(report);
    assertNothingIsLeft();
  }

  @Test
  void aLockThatADeadClientLeavesWithNoExpiryIsStuck() throws IOException {
    LockReport report = lock(Flaw.SETS_THEN_EXPIRES).cut("acquire 1 killed for-good").run();
    assertThat(report.assertViolates("progress").toString())
        .contains("P0 crashed while it asked for it");
  }

  @Test
  void aCutThatIsNeverReachedIsNoPass() throws IOException {
    LockReport report = lock(Flaw.NONE).cut("release 2 reply-lost-fin at-once").runs(1).run();
    assertThat(report.verdict("single-grant")).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.title()).contains("1 never reached its cut");
  }

  @Test
  void aLockWhoseCallsFailWithNoFaultIsRefused() throws IOException {
    LockClient.Connector failing =
        setup ->
            new KeyValueLock(setup, Flaw.NONE) {
              private int calls;

              @Override
              public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                if (calls++ % 2 == 1) {
                  throw new IOException("denied, password=" + KeyValueServer.PASSWORD);
                }
                return super.tryAcquire(wait);
              }
            };
    assertThatThrownBy(lock(failing, 1)::explore)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("failed with no fault in force")
        .hasMessageNotContaining(KeyValueServer.PASSWORD);
  }

  @Tag("proof")
  @Test
  void anAdapterThatIgnoresTheLockNameIsRefused() throws IOException {
    LockClient.Connector oneName =
        setup ->
            new KeyValueLock(
                new ClientSetup(setup.servers(), "job", LEASE.multipliedBy(2)), Flaw.NONE);
    assertThatThrownBy(lock(oneName, 1)::explore)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("must use the lock name");
  }

  @Test
  void aRenewalThatAlwaysThrowsIsNamed() throws IOException {
    LockClient.Connector failing =
        setup ->
            new KeyValueLock(setup, Flaw.NONE) {
              @Override
              public Optional<Duration> renew() throws IOException {
                throw new IOException("no such script");
              }
            };
    assertThatThrownBy(lock(failing, 1)::explore)
        .hasMessageContaining("cannot renew")
        .hasMessageContaining("no such script");
  }

  @Test
  void aLockThatNeverReachesItsServerIsRefused() throws IOException {
    LockClient.Connector local =
        setup -> LockClient.of(new ReentrantLock(), Grant.untilReleased(), () -> {});
    assertThatThrownBy(lock(local, 1)::explore).hasMessageContaining("no fault would reach it");
  }

  @Test
  void aCutThatMakesNoSenseIsNamed() throws IOException {
    LockExperiment lock = lock(Flaw.NONE);
    assertThatThrownBy(() -> lock.cut("release 1")).hasMessageContaining("four words");
    assertThatThrownBy(() -> lock.cut("relase 1 killed for-good"))
        .hasMessageContaining("unknown phase");
    assertThatThrownBy(() -> lock.cut("release 0 killed for-good")).hasMessageContaining("from 1");
    assertThatThrownBy(() -> lock.cut("release 1 killed at-once")).hasMessageContaining("for-good");
  }

  @Test
  void anInterruptedSearchLeavesNothingBehind() throws Exception {
    Thread test = Thread.currentThread();
    AtomicInteger clients = new AtomicInteger();
    LockClient.Connector interrupting =
        setup -> {
          if (clients.incrementAndGet() == 40) {
            test.interrupt();
          }
          return new KeyValueLock(setup, Flaw.NONE);
        };
    assertThatThrownBy(lock(interrupting, 1)::explore).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertNothingIsLeft();
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "RESENDS_DELETE, RELEASE, single-grant",
    "CHECKS_THEN_DELETES, RELEASE, single-grant",
    "SETS_THEN_EXPIRES, ACQUIRE, progress",
    "TRUSTS_RETRY, WAIT, single-grant",
    "CLEANS_UP_BLINDLY, WAIT, single-grant",
    "COUNTS_ERRORS, WAIT, single-grant",
    "RENEWS_BLINDLY, RENEW, single-grant",
    "RENEWS_NOTHING, RENEW, single-grant",
    "SHORT_LEASE, ACQUIRE, single-grant"
  })
  void findsEachFlaw(Flaw flaw, Cut.Phase phase, String property) throws IOException {
    LockReport report = lock(flaw).explore().assertViolates(property);
    assertThat(report.cases())
        .anyMatch(
            one ->
                one.cut().phase() == phase
                    && one.violations().containsKey(property)
                    && one.shown() > 0);
    assertNoPassword(report);
  }

  @Tag("proof")
  @Test
  void findsARaceInTheTakeoverOfAnExpiredLock() throws IOException {
    LockClient.Connector connector =
        setup -> ToyService.withoutRenewals(new KeyValueLock(setup, Flaw.DELETES_EXPIRED));
    assertThat(lock(connector, 1).explore().cases())
        .anyMatch(
            one ->
                one.cut().phase() == Cut.Phase.TAKEOVER
                    && one.violations().containsKey("single-grant"));
  }

  @Tag("proof")
  @Test
  void findsATokenThatIsChosenBeforeARivalsWholeTurn() throws IOException {
    Map<String, Long> lastTokens = new ConcurrentHashMap<>();
    LockClient.Connector connector =
        setup ->
            new KeyValueLock(setup, Flaw.NONE) {
              @Override
              public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                long token = lastTokens.getOrDefault(setup.lock(), 0L) + 1;
                Optional<Grant> grant = super.tryAcquire(wait);
                grant.ifPresent(any -> lastTokens.put(setup.lock(), token));
                return grant.map(plain -> plain.withToken(token));
              }
            };
    lock(connector, 1).cut("acquire 1 request-held until-rival-releases").assertViolates("fencing");
  }

  @Tag("proof")
  @Test
  void aClientWhoseReleaseTimedOutIsKeptWithWhatItBelieves() throws IOException {
    class RemembersGrant implements LockClient {
      private final KeyValueLock lock;
      private Optional<Grant> held = Optional.empty();

      RemembersGrant(ClientSetup setup) {
        lock = new KeyValueLock(setup, Flaw.NONE);
      }

      @Override
      public Optional<Grant> tryAcquire(Duration wait) throws IOException {
        held = held.isPresent() ? held : lock.tryAcquire(wait);
        return held;
      }

      @Override
      public void release() throws TimeoutException {
        try {
          lock.release();
        } catch (IOException e) {
          throw new TimeoutException(e.getMessage());
        }
        held = Optional.empty();
      }

      @Override
      public void close() throws IOException {
        lock.close();
      }
    }
    lock(RemembersGrant::new, 1)
        .cut("release 1 reply-lost-fin at-once")
        .assertViolates("single-grant");
  }

  @Tag("proof")
  @Test
  void aSoundLockOnThreeServersHolds() throws IOException {
    LockReport report =
        lock(setup -> new KeyValueLock(setup, Flaw.NONE), 3).explore().assertHolds();
    assertThat(report.cases()).anyMatch(one -> one.cut().exchange() == 3 && one.reached());
  }

  private void assertNoPassword(LockReport report) throws IOException {
    assertThat(report.toString()).doesNotContain(KeyValueServer.PASSWORD);
    try (Stream<Path> files = Files.walk(out)) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content().doesNotContain(KeyValueServer.PASSWORD));
    }
  }

  /** No relay listens, and the threads of relays, cases and clients end. */
  private void assertNothingIsLeft() throws InterruptedException {
    assertThat(relays).isNotEmpty();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().matches("beforehand-(relay|case|call|renew|close|P\\d).*")) {
        thread.join(Duration.ofSeconds(20).toMillis());
        assertThat(thread.isAlive()).as(thread.getName()).isFalse();
      }
    }
    // A few of the ports may since have gone to other sockets.
    assertThat(relays.stream().filter(CutSearchTest::isFree).count())
        .isGreaterThan(relays.size() / 2);
  }

  private static boolean isFree(Address relay) {
    try (ServerSocket socket =
        new ServerSocket(relay.port(), 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
