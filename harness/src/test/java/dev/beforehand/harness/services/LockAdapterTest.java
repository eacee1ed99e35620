package dev.beforehand.harness.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.harness.locks.KeyValueServer;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.locks.LockReport;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an adapter of a lock may say of its driver, and what it may get wrong. */
class LockAdapterTest extends StoreTest {
  private static final String ONE_CUT = "release 1 reply-lost-fin at-once";
  private static final String LONG_HOLD = "hold 1 uncut until-rival-holds";
  private static final Duration LEASE = Duration.ofMillis(300);

  private LockExperiment lock(LockClient.Connector connector) {
    return LockExperiment.of("store", connector, store.address()).lease(LEASE).reportTo(out);
  }

  /**
   * A client that first asks a directory on a new connection through its relay, and hides the key
   * from the store by hashing it.
   */
  private LockClient.Connector discovering(Set<String> directCommands, boolean asksByKey) {
    return setup -> {
      Address found = Address.parse(store.address());

      var direct = new KeyValueServer.Driver(found);
      var mapped = new KeyValueServer.Driver(setup.relayFor("localhost", found.port()));
      Request request =
          (command, key, value, millis) -> {
            try (var directory = new KeyValueServer.Driver(setup.server())) {
              directory.call("GET", asksByKey ? key : "primary", "", 0);
            }
            return (directCommands.contains(command) ? direct : mapped)
                .call(command, "" + key.hashCode(), value, millis);
          };
      return new StoreLock(
          setup,
          request,
          () -> {
            direct.close();
            mapped.close();
          });
    };
  }

  @ParameterizedTest
  @CsvSource({"SETNX, false", "DELOWN, false", "SETNX, true"})
  void aRequestThatGoesRoundTheRelayIsAnErrorThoughOthersPassIt(String command, boolean asksByKey) {
    assertThatThrownBy(lock(discovering(Set.of(command), asksByKey))::explore)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("no fault would reach it")
        .hasMessageContaining("relayFor");
  }

  @Test
  void aClientThatMapsWhatItDiscoversIsTested() {
    lock(discovering(Set.of(), false))
        .cut("release 3 reply-lost-fin at-once")
        .runs(1)
        .assertHolds();
  }

  @Test
  void aServerNamedLocalhostKeepsItsNameAndAnUnknownAddressIsRefused() {
    List<ClientSetup> setups = new CopyOnWriteArrayList<>();
    LockClient.Connector noted =
        setup -> {
          setups.add(setup);
          return new StoreLock(setup);
        };
    LockExperiment.of("store", noted, store.address().replace("127.0.0.1", "localhost"))
        .lease(LEASE)
        .reportTo(null)
        .cut(ONE_CUT)
        .runs(1)
        .assertHolds();
    assertThat(setups).extracting(setup -> setup.server().host()).containsOnly("localhost");
    assertThat(setups).extracting(ClientSetup::client).contains(0, 1, 2);
    assertThatThrownBy(() -> setups.get(0).relayFor("127.0.0.1", 1))
        .hasMessageContaining("none of the test's servers");
  }

  private static LockClient.Connector watchdog(boolean runs) {
    return setup ->
        new StoreLock(setup) {
          private final ScheduledExecutorService timer =
              Executors.newSingleThreadScheduledExecutor();
          private volatile boolean held;

          @Override
          public Optional<Grant> tryAcquire(Duration wait) throws IOException {
            held = ask("SETNX");
            renewLater();
            return held ? Optional.of(Grant.renewedByDriver(setup.lease())) : Optional.empty();
          }

          private void renewLater() {
            if (held && runs) {
              Callable<Boolean> renewal =
                  () -> {
                    renewLater();
                    return held && ask("EXPIREOWN");
                  };
              Future<?> unused =
                  timer.schedule(renewal, setup.lease().toMillis() / 4, TimeUnit.MILLISECONDS);
            }
          }

          @Override
          public void release() throws IOException {
            held = false;
            super.release();
          }

          @Override
          public void close() throws Exception {
            timer.shutdownNow();
            super.close();
          }
        };
  }

  @Tag("proof")
  @Test
  void aLongHoldTellsAWatchdogThatRunsFromOneThatDoesNot() throws IOException {
    ServiceReport report =
        lock(watchdog(false)).casesAtOnce(70).explore().assertViolates("renewal");
    assertThat(report.toString()).contains("P0's driver did not renew its lease", LONG_HOLD);
    assertSavedWithoutPassword(report, "renewal");
    lock(watchdog(true)).cut(LONG_HOLD).runs(1).run().assertHolds("renewal");
  }

  @Test
  void aHoldEndsWhenTheDriverSaysThatItIsLost() {
    assumeToxiproxy();
    AtomicReference<CompletableFuture<?>> loss = new AtomicReference<>();
    LockClient.Connector telling =
        setup ->
            new StoreLock(setup) {
              @Override
              public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                return super.tryAcquire(wait)
                    .map(grant -> grant.until(loss.updateAndGet(any -> new CompletableFuture<>())));
              }
            };
    for (boolean tells : List.of(true, false)) {
      Script.Steps steps =
          script -> {
            script.acquire(0);
            script.fault(
                "the session ended",
                () -> assertThat(!tells || loss.get().complete(null)).isTrue());
            script.acquire(1);
          };
      LockReport report = lock(telling).script("lost", steps).runs(1).run();
      assertThat(report.verdict("within-lease"))
          .isEqualTo(tells ? Verdict.HOLDS : Verdict.VIOLATED);
      assertThat(report.outcome().history().orElseThrow().faults())
          .extracting(placed -> placed.fault().detail())
          .containsExactly("the session ended");
    }
  }

  @Tag("proof")
  @Test
  void skewBreaksALockThatTrustsItsClientsClocksAndIsNoPassForOneThatReadsNone() {
    assumeToxiproxy();
    LockClient.Connector trusting =
        setup ->
            new StoreLock(setup) {
              @Override
              public Optional<Grant> tryAcquire(Duration wait) throws IOException {
                String expiry = "" + (setup.clock().millis() + setup.lease().toMillis());
                String found = store.send("GET", setup.lock(), "", 0);
                if (!found.equals(KeyValueServer.NO)
                    && Long.parseLong(found) < setup.clock().millis()) {
                  store.send("DELOWN", setup.lock(), found, 0);
                }
                boolean granted =
                    store.send("SETNX", setup.lock(), expiry, DAY).equals(KeyValueServer.YES);
                return granted ? Optional.of(Grant.leased(setup.lease())) : Optional.empty();
              }

              @Override
              public void release() throws IOException {
                ask("DEL");
              }
            };
    assertThat(
            lock(trusting)
                .grants(10)
                .faults("skew")
                .runs(10)
                .assertViolates("single-grant")
                .toString())
        .contains("clock was set forward");
    assertThat(lock(StoreLock::new).grants(10).faults("skew").runs(1).run().verdict("single-grant"))
        .isEqualTo(Verdict.UNKNOWN);
  }
}
