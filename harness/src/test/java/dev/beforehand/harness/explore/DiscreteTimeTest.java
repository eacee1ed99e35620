package dev.beforehand.harness.explore;

import static dev.beforehand.harness.explore.Explorations.firstScope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.explore.DeadlineLease.Bug;
import dev.beforehand.impl.Protocol;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts on leases, and on clocks that read the time. */
class DiscreteTimeTest {
  private static final Duration TICK = Duration.ofMillis(100);

  @TempDir Path out;

  private static Exploration coarse() {
    return firstScope().tick(TICK).maxDelay(TICK).maxHold(TICK);
  }

  private Experiment test(Protocol<?, ?> protocol, int nodes, String fault) {
    return Beforehand.test(protocol).nodes(nodes).faults(fault).reportTo(out);
  }

  /**
   * The property is violated in a run that names just this fault, and whose replay file shows it
   * again.
   */
  private static void requireViolation(
      Experiment experiment, Exploration bounds, String property, String fault) {
    Report.FailureFiles told =
        experiment.properties(property).explore(bounds).assertViolates(property).files().get(0);
    assertThat(told.failure().faults())
        .containsExactlyElementsOf(fault.equals("none") ? List.of() : List.of(fault));
    experiment.replay(told.replay()).assertViolates(property);
  }

  @Test
  void aTimerLeaseIsSafeJustIfTheServerWaitsForADelayAndAHold() {
    test(new TimerLease(200), 2, "none").explore(coarse()).assertHolds();
    requireViolation(test(new TimerLease(199), 2, "none"), coarse(), "exclusion", "none");
    test(new TimerLease(105), 2, "none").explore(firstScope()).assertHolds();
    requireViolation(test(new TimerLease(104), 2, "none"), firstScope(), "exclusion", "none");
  }

  @Test
  void aTimerLeaseOfThreeLosesExclusionUnderPause() {
    Report proof = test(new TimerLease(400), 3, "none").explore(coarse()).assertHolds();
    assertThat(proof.outcome().conditions().setup())
        .contains(
            "a tick of 100 ms, delays of at most 100 ms, holds of at most 100 ms, no horizon");
    requireViolation(test(new TimerLease(100), 3, "none"), coarse(), "exclusion", "none");
    requireViolation(test(new TimerLease(400), 3, "pause"), coarse(), "exclusion", "pause");
  }

  @Test
  @Tag("proof")
  void renewingAnExpiredLeaseIsToldFromRenewingALiveOne() {
    test(new RenewedLease(false), 3, "delay").explore(coarse()).assertHolds();
    requireViolation(test(new RenewedLease(true), 3, "delay"), coarse(), "exclusion", "delay");
  }

  @ParameterizedTest
  @CsvSource({
    "COUNTS_FROM_ARRIVAL, none, exclusion",
    "ANY_RELEASE, none, exclusion",
    "FORGETS_DEADLINE, restart, exclusion",
    "FORGETS_TOKEN, restart, fencing",
    "ROUNDS_DOWN, none, exclusion",
    "NONE, skew, exclusion",
    "NONE, pause, exclusion"
  })
  void aPlantedBugIsFoundWithNoBoundsGiven(Bug bug, String fault, String property) {
    requireViolation(
        Beforehand.test(new DeadlineLease(bug)).runs(1).faults(fault).reportTo(out),
        new Exploration(),
        property,
        fault);
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "delay", "partition", "restart", "loss"})
  void withoutItTheLeaseIsProved(String fault) {
    test(new DeadlineLease(Bug.NONE), 2, fault).explore(firstScope()).assertHolds();
  }

  @Test
  void aLateReleaseIsFoundInASmallPartOfTheFirstScope() {
    Report report =
        test(new DeadlineLease(Bug.ANY_RELEASE), 3, "none")
            .runs(1)
            .explore()
            .assertViolates("exclusion");
    assertThat(report.outcome().conditions().setup())
        .contains("at most 3 requests in all", "no delays");
  }

  @Test
  void grantingALeaseAsksForTime() {
    test(new JitteredLease(0), 2, "none").explore(firstScope()).assertHolds();
    requireViolation(test(new JitteredLease(0), 2, "delay"), firstScope(), "exclusion", "delay");
  }

  @Test
  void ofAFineJitterTheExtremesAreTriedAndNotEachLength() {
    // A grant, a hold and a release take up to 1,010 ms.
    test(new JitteredLease(489), 2, "none").explore(firstScope().maxStates(20_000)).assertHolds();
    requireViolation(test(new JitteredLease(491), 2, "none"), firstScope(), "exclusion", "none");
  }

  @Test
  void anExpiryThatNoTimerOrLeaseShowsSetsTheScale() {
    Exploration instant = firstScope().maxDelay(Duration.ZERO);
    requireViolation(test(new SessionLock(true), 3, "none"), instant, "exclusion", "none");
    requireViolation(test(new SessionLock(false), 3, "pause"), instant, "exclusion", "pause");
    Report proof = test(new SessionLock(false), 3, "none").explore(instant).assertHolds();
    assertThat(proof.outcome().conditions().setup())
        .contains("a tick of 500 ms", "holds of at most 11 s", "a horizon of 20 s");
  }

  @Test
  @Tag("proof")
  void theMajorityLeaseOfTwoIsProvedWithNoTimingOptions() {
    Beforehand.test("lease")
        .nodes(2)
        .properties("exclusion", "fencing")
        .reportTo(null)
        .explore(firstScope())
        .assertHolds();
  }

  @Test
  @Tag("proof")
  void theMajorityLeaseOfThreeLosesExclusionUnderPause() {
    requireViolation(
        Beforehand.test("lease").nodes(3).runs(1).faults("pause").reportTo(out),
        new Exploration(),
        "exclusion",
        "pause");
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({"2, none, 100, 12", "2, skew, 100, 12", "3, none, 0, 3"})
  void theMajorityLeaseIsProvedWithShortHolds(
      int nodes, String fault, int delayMillis, int maxToken) {
    Beforehand.test("lease")
        .nodes(nodes)
        .set("maxToken", maxToken)
        .faults(fault)
        .properties("exclusion")
        .reportTo(null)
        .explore(coarse().maxDelay(Duration.ofMillis(delayMillis)).horizon(Duration.ofMillis(600)))
        .assertHolds();
  }

  @Test
  void skewBreaksAWallClockButNotAHybridOne() {
    Experiment central =
        Beforehand.test("central").nodes(2).properties("clock-condition").reportTo(out);
    central.clock("wall").explore(firstScope()).assertHolds();
    requireViolation(central.faults("skew"), firstScope(), "clock-condition", "skew");
    central.clock("hybrid").explore(firstScope()).assertHolds();
  }
}
