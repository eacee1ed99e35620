package dev.beforehand.harness.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.services.CallClient;
import dev.beforehand.harness.locks.LockExperiment;
import dev.beforehand.harness.locks.LockReport;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FailoverTest extends StoreTest {
  private LockExperiment lock(boolean synchronous) {
    return LockExperiment.of(
            "pair", ReplicatedStore::lock, setup -> new ReplicatedStore(setup, synchronous, true))
        .lease(Duration.ofSeconds(6))
        .reportTo(out);
  }

  @AfterEach
  void noServerIsLeft() {
    assertThat(ReplicatedStore.RUNNING).isEmpty();
  }

  @Test
  void aGrantThatTheReplicaNeverGotIsMadeAgainAndTheStoryIsTrue() throws IOException {
    String failover = "hold primary-killed replication-stalled";
    LockReport report = lock(false).failover(failover).runs(1).assertViolates("single-grant");
    assertThat(report.toString())
        .containsIgnoringCase(
            "the links between server 0, the primary, and its replicas were stalled")
        .containsIgnoringCase("server 0, the primary, was killed")
        .containsIgnoringCase("server 1 had taken over")
        .contains(".failover(\"" + failover + "\")")
        .containsOnlyOnce("Replay: ");
    assertSavedWithoutPassword(report, "single-grant");
  }

  @Tag("proof")
  @Test
  void synchronousReplicationHoldsInEveryCase() {
    LockReport report =
        lock(true).lease(Duration.ofSeconds(8)).casesAtOnce(36).exploreFailover().assertHolds();
    assertThat(report.cases()).hasSize(36).allMatch(ServiceReport.Case::reached);
    assertThat(report.toString()).doesNotContain("Failover was not tried");
  }

  @Tag("proof")
  @Test
  void aFailoverThatOutlastsTheLeaseIsNoPass() {
    LockReport report =
        lock(true)
            .lease(Duration.ofMillis(2))
            .failover("hold primary-killed replication-healthy")
            .runs(1)
            .run();
    assertThat(report.verdict("single-grant")).isEqualTo(Verdict.UNKNOWN);
  }

  private CallExperiment increment(boolean synchronous) {
    CallClient.Connector connector =
        setup -> {
          var store = new ReplicatedStore.PairDriver(setup);
          return CallClient.of(
              key -> store.send("INCR", key, "", DAY), key -> store.send("GET", key, "", 0), store);
        };
    return CallExperiment.of(
            "pair", connector, setup -> new ReplicatedStore(setup, synchronous, true))
        .reportTo(out);
  }

  @Tag("proof")
  @Test
  void anIncrementThatReturnedIsLostUnlessReplicationIsSynchronous() {
    assertThat(
            increment(false)
                .failover("after-call primary-killed replication-stalled")
                .runs(1)
                .assertViolates("same-as-uncut")
                .toString())
        .contains("the call returned \"1\" and left the state \"no\"");
    assertThat(increment(true).casesAtOnce(18).exploreFailover().assertHolds().cases()).hasSize(18);
  }

  @Test
  void aScriptStrikesServersAndLinks() {
    assumeToxiproxy();
    Script.Steps steps =
        script -> {
          script.closeReplication();
          script.acquire(0);
          script.cutOffServer(script.primary());
          assertThat(script.primary()).isEqualTo(1);
          script.acquire(1);
        };
    assertThat(lock(false).script("split", steps).runs(1).assertViolates("single-grant").toString())
        .containsIgnoringCase("was cut off from the other servers");
  }

  @Tag("proof")
  @Test
  void aRandomPlanStrikesThePrimary() {
    assumeToxiproxy();
    LockReport report =
        lock(true).lease(Duration.ofMillis(300)).grants(5).faults("pause").runs(1).run();
    assertThat(report.assertNotViolated("single-grant").outcome().coverage().faults())
        .containsKey("failover");
  }

  @Test
  void serversThatGoRoundTheirLinksAreAnError() {
    var lock =
        LockExperiment.of(
                "pair", ReplicatedStore::lock, setup -> new ReplicatedStore(setup, true, false))
            .reportTo(out);
    assertThatThrownBy(lock::exploreFailover)
        .isInstanceOf(InputException.class)
        .hasMessageContaining("no fault would reach replication");
    assertThatThrownBy(() -> lock.failover("hold primary-killed"))
        .hasMessageContaining("three words");
  }
}
