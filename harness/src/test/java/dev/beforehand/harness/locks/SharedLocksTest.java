package dev.beforehand.harness.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.locks.Grant;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Read-write locks, semaphores and several names, as real locks that this JVM keeps. */
@Timeout(300)
class SharedLocksTest {
  private static final int READERS = 100;
  private static final String RELEASE_CUT = "release 1 reply-lost-fin at-once";

  /** What a client does when it gets no answer to a release. */
  private enum OnDoubt {
    RELEASES_ONCE,
    RELEASES_TWICE,
    KEEPS_IT
  }

  private final Map<String, Semaphore> locks = new ConcurrentHashMap<>();
  private ToyService service;

  @BeforeEach
  void start() throws IOException {
    service = new ToyService();
  }

  @AfterEach
  void stop() throws IOException {
    service.close();
  }

  /** Takes permits in this JVM, and makes one exchange with the service in each call. */
  private class Client implements LockClient {
    private final ClientSetup setup;
    private final Semaphore permits;
    private final int taken;
    private final OnDoubt onDoubt;

    Client(ClientSetup setup, int all, int taken, OnDoubt onDoubt) {
      this.setup = setup;
      this.permits = locks.computeIfAbsent(setup.lock(), name -> new Semaphore(all));
      this.taken = taken;
      this.onDoubt = onDoubt;
    }

    @Override
    public Optional<Grant> tryAcquire(Duration wait) throws IOException {
      return take(taken);
    }

    @Override
    public void release() throws IOException {
      give(taken);
    }

    @Override
    public void close() {
      // Each exchange has a connection of its own.
    }

    Optional<Grant> take(int count) throws IOException {
      exchange();
      return permits.tryAcquire(count) ? Optional.of(Grant.untilReleased()) : Optional.empty();
    }

    void give(int count) throws IOException {
      int times = 1;
      try {
        exchange();
      } catch (IOException | NumberFormatException e) {
        times = onDoubt == OnDoubt.KEEPS_IT ? 0 : onDoubt == OnDoubt.RELEASES_TWICE ? 2 : 1;
      }
      permits.release(times * count);
    }

    private void exchange() throws IOException {
      ToyService.Client connection = new ToyService.Client(setup);
      try {
        connection.release();
      } finally {
        connection.close();
      }
    }
  }

  /** A reader takes one permit, and a right writer all. */
  private final class ReadWriteClient extends Client implements LockClient.ReadWrite {
    ReadWriteClient(ClientSetup setup, int takenByWriter, OnDoubt onDoubt) {
      super(setup, READERS, takenByWriter, onDoubt);
    }

    @Override
    public Optional<Grant> tryAcquireShared(Duration wait) throws IOException {
      return take(1);
    }

    @Override
    public void releaseShared() throws IOException {
      give(1);
    }
  }

  private LockExperiment lock(LockClient.Connector connector) {
    return LockExperiment.of("shared", connector, service.address())
        .lease(Duration.ofMillis(200))
        .hold(Duration.ofMillis(5))
        .grants(30)
        .runs(1)
        .reportTo(null);
  }

  private LockExperiment semaphore(int real, OnDoubt onDoubt) {
    return lock(setup -> new Client(setup, real, 1, onDoubt)).permits(2);
  }

  private LockExperiment readWrite(int takenByWriter, OnDoubt onDoubt) {
    return lock(setup -> new ReadWriteClient(setup, takenByWriter, onDoubt));
  }

  private static void assumeToxiproxy() {
    assumeTrue(Toxiproxy.onPath().isPresent(), "needs toxiproxy-server on the PATH");
  }

  @Test
  void soundLocksHoldInARandomPlan() {
    assumeToxiproxy();
    semaphore(2, OnDoubt.RELEASES_ONCE).names(2).assertHolds();
    readWrite(READERS, OnDoubt.RELEASES_ONCE).names(2).assertHolds();
  }

  @Test
  void aSemaphoreThatLacksAPermitMakesNoProgress() {
    assumeToxiproxy();
    LockExperiment lacking =
        semaphore(1, OnDoubt.RELEASES_ONCE).patience(Duration.ofSeconds(1)).grants(1);
    assertThat(lacking.assertViolates("progress").toString()).contains("a permit ");
  }

  @Test
  void aThirdHolderAndAWriterBesideAReaderAreGrantsTooMany() {
    assumeToxiproxy();
    LockReport three =
        semaphore(3, OnDoubt.RELEASES_ONCE)
            .script(
                "three",
                script -> {
                  script.acquire(0);
                  script.acquire(1);
                  script.acquire(2);
                })
            .assertViolates("single-grant");
    assertThat(three.toString()).contains("it has 2 permits, and P0, P1 and P2 held it");
    LockReport both =
        readWrite(READERS - 1, OnDoubt.RELEASES_ONCE)
            .script(
                "both",
                script -> {
                  script.acquireShared(0);
                  script.acquire(1);
                })
            .assertViolates("single-grant");
    assertThat(both.toString()).contains("only P0's hold was shared");
  }

  @Test
  @Tag("proof")
  void aCutShowsAPermitTooManyOrTooFew() {
    semaphore(2, OnDoubt.RELEASES_ONCE).cut(RELEASE_CUT).assertHolds();
    semaphore(2, OnDoubt.RELEASES_TWICE).cut(RELEASE_CUT).assertViolates("single-grant");
    semaphore(2, OnDoubt.KEEPS_IT).cut(RELEASE_CUT).runs(2).assertViolates("progress");
  }

  @Test
  @Tag("proof")
  void aCutReachesAReadersCalls() {
    readWrite(READERS, OnDoubt.RELEASES_ONCE).cut("shared " + RELEASE_CUT).assertHolds();
    readWrite(READERS, OnDoubt.KEEPS_IT)
        .cut("shared " + RELEASE_CUT)
        .runs(2)
        .assertViolates("progress");
  }

  @Test
  @Tag("proof")
  void aReaderThatReleasesTwiceLetsAWriterInBesideAnotherReader() {
    String cut = "both-shared " + RELEASE_CUT;
    readWrite(READERS, OnDoubt.RELEASES_ONCE).cut(cut).assertHolds();
    LockReport report =
        readWrite(READERS, OnDoubt.RELEASES_TWICE).cut(cut).assertViolates("single-grant");
    assertThat(report.toString()).contains("only P1's hold was shared", cut);
  }

  @Test
  void settingsThatWouldTestNothingAreRefused() {
    assertThatThrownBy(() -> semaphore(2, OnDoubt.RELEASES_ONCE).clients(2).run())
        .hasMessageContaining("need 3 clients");
  }
}
