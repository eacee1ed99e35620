package dev.beforehand.harness.jqwik;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Outcome;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** What each built-in protocol keeps under any generated plan of these faults. */
class PromisesTest {
  private static final int NODES = 3;
  private static final int TRIES = 40;

  private static void assertKeeps(String protocol, List<Fault> plan, String... properties) {
    Outcome outcome = Beforehand.test(protocol).plan(plan).properties(properties).runs(3).search();
    assertThat(outcome.failures()).extracting(Failure::violation).isEmpty();
    assertThat(outcome.coverage().events()).isPositive();
  }

  @Provide
  Arbitrary<List<Fault>> slowness() {
    return FaultPlans.of(NODES, "delay", "pause", "partition", "skew");
  }

  @Provide
  Arbitrary<List<Fault>> slownessAndCrash() {
    return FaultPlans.of(NODES, "delay", "pause", "partition", "crash");
  }

  @Provide
  Arbitrary<List<Fault>> disorder() {
    return FaultPlans.of(NODES, "delay", "pause", "reorder", "duplicate");
  }

  @Provide
  Arbitrary<List<Fault>> allButTime() {
    return FaultPlans.of(
        NODES, "delay", "partition", "reorder", "loss", "duplicate", "crash", "restart");
  }

  @Provide
  Arbitrary<List<Fault>> anything() {
    return FaultPlans.of(
        NODES, FaultKind.simulated().stream().map(FaultKind::toString).toArray(String[]::new));
  }

  @Property(tries = TRIES, seed = "1")
  void lamportKeepsEverythingUnderSlowness(@ForAll("slowness") List<Fault> plan) {
    assertKeeps("lamport", plan, "clock-condition", "exclusion", "order", "progress");
  }

  @Property(tries = TRIES, seed = "1")
  void lamportStaysSafeWhenAProcessCrashes(@ForAll("slownessAndCrash") List<Fault> plan) {
    assertKeeps("lamport", plan, "clock-condition", "exclusion", "order");
  }

  @Property(tries = TRIES, seed = "1")
  void ricartAgrawalaKeepsEverythingUnderDisorder(@ForAll("disorder") List<Fault> plan) {
    assertKeeps("ricart-agrawala", plan, "clock-condition", "exclusion", "order", "progress");
  }

  @Property(tries = TRIES, seed = "1")
  void centralKeepsAllButOrderUnderSlowness(@ForAll("slowness") List<Fault> plan) {
    assertKeeps("central", plan, "clock-condition", "exclusion", "progress");
  }

  @Property(tries = TRIES, seed = "1")
  void leaseKeepsExclusionWhileTimeIsSound(@ForAll("allButTime") List<Fault> plan) {
    assertKeeps("lease", plan, "exclusion");
  }

  @Property(tries = TRIES, seed = "1")
  void leaseAlwaysKeepsFencingAndProgress(@ForAll("anything") List<Fault> plan) {
    assertKeeps("lease", plan, "fencing", "progress");
  }

  @Property(tries = TRIES, seed = "1")
  void theOracleAlwaysKeepsStampOrder(@ForAll("anything") List<Fault> plan) {
    assertKeeps("timestamp-oracle", plan, "stamp-order");
  }
}
