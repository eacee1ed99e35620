package dev.beforehand.harness.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.faults.locks.ClientSetup;
import dev.beforehand.faults.services.ElectionClient;
import dev.beforehand.histories.util.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ElectionExperimentTest extends StoreTest {
  private static final String LEADER_CUT_OFF = "hold 1 request-held until-rival-holds";

  private enum Flaw {
    NONE,
    /** A leader steps down only when the store says that its key is gone. */
    WAITS_TO_BE_TOLD,
    /** A candidate that has once lost its key never asks again after a stop. */
    DEAD_AFTER_RESTART,
    /** A leader asks nothing more. */
    NEVER_RENEWS
  }

  /** A candidate that polls for a key and renews it, and steps down when that is overdue. */
  private static final class Poller extends StoreLock implements ElectionClient {
    private final Leadership leadership;
    private final Flaw flaw;
    private final ScheduledExecutorService timers =
        Executors.newScheduledThreadPool(2, DaemonThreads.named("poller"));
    private final List<Future<?>> tasks = new ArrayList<>();
    private volatile boolean leads;
    private volatile boolean hasLost;
    private volatile long renewedAt;

    Poller(StoreLock lock, Leadership leadership, Flaw flaw) {
      super(lock.setup, lock.store, lock::close);
      this.leadership = leadership;
      this.flaw = flaw;
    }

    @Override
    public void start() {
      long lease = setup.lease().toNanos();
      if (flaw != Flaw.DEAD_AFTER_RESTART || !hasLost) {
        tasks.add(timers.scheduleWithFixedDelay(this::poll, 0, lease / 8, TimeUnit.NANOSECONDS));
      }
      if (flaw != Flaw.WAITS_TO_BE_TOLD && flaw != Flaw.NEVER_RENEWS) {
        tasks.add(
            timers.scheduleWithFixedDelay(() -> update(true), 0, lease / 20, TimeUnit.NANOSECONDS));
      }
    }

    private void poll() {
      if (leads && flaw == Flaw.NEVER_RENEWS) {
        return;
      }
      long asked = System.nanoTime();
      try {
        boolean owns = ask("EXPIREOWN") || ask("SETNX");
        renewedAt = owns ? asked : asked - setup.lease().toNanos();
        update(owns);
      } catch (IOException e) {
        // The next poll connects again.
      }
    }

    private synchronized void update(boolean mayLead) {
      boolean before = leads;
      leads = mayLead && System.nanoTime() - renewedAt < setup.lease().toNanos() / 2;
      hasLost |= before && !leads;
      if (leads) {
        leadership.elected();
      } else {
        leadership.steppedDown();
      }
    }

    @Override
    public void stop() throws IOException {
      tasks.forEach(task -> task.cancel(false));
      leads = false;
      renewedAt = System.nanoTime() - setup.lease().toNanos();
      release();
    }

    @Override
    public void close() throws Exception {
      timers.shutdownNow();
      super.close();
    }
  }

  private ElectionExperiment election(Flaw flaw) {
    return ElectionExperiment.of(
            "poller",
            (setup, leadership) -> new Poller(new StoreLock(setup), leadership, flaw),
            store.address())
        .lease(Duration.ofSeconds(1))
        .reportTo(out);
  }

  @Tag("proof")
  @Test
  void aLeaderThatWaitsToBeToldLeadsBesideItsSuccessor() throws IOException {
    ServiceReport report =
        election(Flaw.WAITS_TO_BE_TOLD).cut(LEADER_CUT_OFF).assertViolates("single-leader");
    assertThat(report.toString())
        .containsPattern("P1 was elected while P0 still led, and both led for \\d")
        .contains("P0 steps down");
    assertSavedWithoutPassword(report, "single-leader");
  }

  @Tag("proof")
  @Test
  void aCandidateThatCannotLeadAfterARestartIsFound() throws IOException {
    ServiceReport report =
        election(Flaw.DEAD_AFTER_RESTART)
            .patience(Duration.ofSeconds(6))
            .cut(LEADER_CUT_OFF)
            .assertViolates("eventual-leader");
    assertThat(report.toString()).contains("after it had stopped and started again");
    assertSavedWithoutPassword(report, "eventual-leader");
  }

  /** It takes the key for four times as long as the test asks, and then never looks at it again. */
  @Tag("proof")
  @Test
  void aLeaderThatSendsNothingIsCutOffUntilItsLongerLeaseIsOver() {
    ElectionClient.Connector idle =
        (setup, leadership) -> {
          var longer =
              new ClientSetup(
                  setup.servers(),
                  setup.lock(),
                  setup.lease().multipliedBy(4),
                  setup.client(),
                  setup.clock(),
                  setup.relays());
          return new Poller(new StoreLock(longer), leadership, Flaw.NEVER_RENEWS);
        };
    ServiceReport report =
        ElectionExperiment.of("idle", idle, store.address())
            .lease(Duration.ofMillis(500))
            .reportTo(out)
            .cut(LEADER_CUT_OFF)
            .assertViolates("single-leader");
    assertThat(report.toString()).contains("its idle connection carried nothing");
  }

  @Tag("proof")
  @Test
  void aLeaderThatStepsDownInTimeHoldsInEveryCase() {
    election(Flaw.NONE).casesAtOnce(100).explore().assertHolds();
  }

  @Tag("proof")
  @Test
  void andUnderRandomFaults() {
    assumeToxiproxy();
    election(Flaw.NONE).faults("all").runs(1).assertHolds();
  }

  @Tag("proof")
  @Test
  void aCandidateLeadsAgainAfterAFailover() {
    ElectionClient.Connector connector =
        (setup, leadership) -> new Poller(ReplicatedStore.lock(setup), leadership, Flaw.NONE);
    ServiceReport report =
        ElectionExperiment.of("pair", connector, setup -> new ReplicatedStore(setup, false, true))
            .lease(Duration.ofSeconds(1))
            .reportTo(out)
            .failover("release primary-killed replication-healthy")
            .runs(1)
            .run();
    assertThat(report.outcome().coverage().faults()).containsKey("failover");
    report.assertHolds("eventual-leader");
  }

  @Test
  void aCandidateThatNeverAsksItsServerIsAnError() {
    ElectionClient.Connector selfAppointed =
        (setup, leadership) ->
            new ElectionClient() {
              @Override
              public void start() {
                leadership.elected();
              }

              @Override
              public void stop() {}

              @Override
              public void close() {}
            };
    assertThatThrownBy(ElectionExperiment.of("self", selfAppointed, store.address())::explore)
        .hasMessageContaining("no fault would reach it");
  }
}
