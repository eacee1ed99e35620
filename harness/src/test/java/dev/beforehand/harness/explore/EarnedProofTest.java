package dev.beforehand.harness.explore;

import static dev.beforehand.harness.explore.Explorations.firstScope;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.CommitWait;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Failure;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.SavedSchedules;
import dev.beforehand.harness.explore.QueueServer.Flaw;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The simulator and the model checker give the same verdicts, and no proof outlives a violation.
 */
class EarnedProofTest {
  private static Experiment test(int permits, boolean refuses, Flaw flaw, String property) {
    return Beforehand.test(new QueueServer(permits, refuses, flaw))
        .properties(property)
        .runs(200)
        .reportTo(null);
  }

  private static Exploration small() {
    return new Exploration().budget(200_000);
  }

  @Test
  void aMessageToOneselfDiesWithItsProcess() {
    Experiment lock = test(1, false, Flaw.NONE, "exclusion").faults("restart");

    lock.assertHolds();
    lock.nodes(2).requests(2).explore(firstScope()).assertHolds();
  }

  @Test
  void aBugBeyondEveryScopeIsFoundBySimulatingFirst() {
    Experiment lock = test(1, false, Flaw.SKIPS_TWELFTH, "exclusion").shrink(false);

    assertThat(lock.explore(small()).assertViolates("exclusion").toString())
        .containsPattern("explored, after \\d+ simulated runs")
        .contains("The simulation violated exclusion with seed ");
    lock.requests(2).explore(small()).assertHolds();
  }

  @Test
  void aGivenBoundRulesASimulatedViolationOutOnlyIfItsRunIsBeyondIt() {
    Experiment central =
        Beforehand.test("central")
            .nodes(3)
            .requests(1)
            .runs(500)
            .properties("order")
            .reportTo(null);

    assertThat(central.explore(small().appMessages(0)).assertHolds().toString())
        .contains("but in a run beyond the bound on application messages");
    assertThat(central.explore(small().appMessages(1)).assertViolates("order").toString())
        .contains("has a counterexample to order")
        .doesNotContain("beyond");
  }

  @Test
  void theVerdictsAreFollowedByATableOfScopes() {
    Report report = test(1, false, Flaw.NONE, "exclusion").nodes(2).requests(1).explore(small());

    assertThat(report.toString().replaceAll("\\d+ states", "N states").lines())
        .containsExactly(
            "QueueServer, faults: none (explored, after 200 simulated runs)",
            "  exclusion        holds     proved within the bounds: 2 processes, 1 request each",
            "Scopes with no application messages:",
            "  2 processes, 1 request each  N states  cut off by processes, requests");
  }

  @Test
  void anAnswerAndACallInOneInstantAreInNoOrder() {
    Experiment hasty =
        Beforehand.test(CommitWait.class)
            .set("hasty", true)
            .faults("skew")
            .nodes(2)
            .properties("stamp-order")
            .reportTo(null);
    Exploration twoClocks = firstScope().maxFaults(2).tick(Duration.ofMillis(2));

    hasty.explore(twoClocks).assertViolates("stamp-order");
    hasty.set("hasty", false).explore(twoClocks).assertHolds();
  }

  @Test
  void tokensMustRiseFromOneHoldToTheNext() {
    Experiment lifo = test(1, false, Flaw.LAST_IN_FIRST_OUT, "fencing").requests(1);

    assertThat(lifo.assertViolates("fencing").toString()).contains("hold with 2 had ended");
    lifo.explore(firstScope()).assertViolates("fencing");
    test(1, false, Flaw.NONE, "fencing").explore(small()).assertHolds();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLostPermitViolatesProgress(boolean refuses) {
    Experiment leaky = test(2, refuses, Flaw.FORGETS_FIRST_RELEASE, "progress");
    Experiment sound = test(2, refuses, Flaw.NONE, "progress");

    for (Report report : new Report[] {leaky.run(), leaky.explore(firstScope())}) {
      Failure failure = report.outcome().failure("progress").orElseThrow();
      assertThat(failure.violation().summary()).startsWith("a permit is lost: only 1 of the 2");
      assertThat(leaky.replay(requireNonNull(failure.replayFile()).get()).verdict())
          .isEqualTo(Verdict.VIOLATED);
    }
    sound.explore(small()).assertHolds();
  }

  @Test
  void aHeadingTellsOfRequestsAfterTheLoad() {
    Experiment leaky = test(2, false, Flaw.FORGETS_FIRST_RELEASE, "progress").requests(1);

    assertThat(leaky.shrink(false).run().toString())
        .contains("1 request each and then more at the end,");
  }

  @Test
  void aWaitAfterACrashIsNotShrunkUntilHalfTheProcessesAreDown() {
    Report report =
        Beforehand.test("lamport")
            .nodes(4)
            .faults("crash")
            .reportTo(null)
            .assertViolates("progress");

    assertThat(SavedSchedules.of(report.outcome().failures().get(0)).nodes()).isEqualTo(3);
  }

  @Test
  void aRetimedRunIsNotCalledFreeOfFaults() {
    Experiment lifo = test(1, false, Flaw.LAST_IN_FIRST_OUT, "fencing");

    assertThat(lifo.run().toString()).contains("in a run with no fault");
    assertThat(lifo.faults("delay").run().toString())
        .contains("in a run where some messages were slow");
  }
}
