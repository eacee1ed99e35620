package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.History;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.locks.MajorityLease;
import dev.beforehand.impl.locks.MajorityLease.Message;
import dev.beforehand.impl.locks.MajorityLease.State;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeaseTest {
  private static final int RUNS = 200;

  @Test
  void aPauseOutlastsTheDefaultLeaseButNotTheTokens() {
    Report report = Beforehand.test("lease").faults("pause").assertViolates("exclusion");
    Failure failure = report.outcome().failures().get(0);
    assertThat(report.outcome().hasUnexpectedFailure()).isFalse();
    assertThat(Checker.check(failure.history(), "fencing").verdict()).isEqualTo(Verdict.HOLDS);
  }

  @Test
  void aClockThatJumpsBackMakesNoLeaseLookLong() {
    Fault jump =
        Fault.skew(Duration.ofMillis(5), Duration.ofSeconds(1), 1, Duration.ofSeconds(-5), 0);
    Outcome outcome =
        Beforehand.test("lease").plan(List.of(jump)).properties("fencing").shrink(false).search();
    assertThat(Duration.ofNanos(outcome.coverage().longestLease()))
        .isBetween(Duration.ofMillis(300), Duration.ofMillis(400));
  }

  @Test
  void fencingAndProgressSurviveAllFaultsAtOnce() {
    String[] all = FaultKind.simulated().stream().map(FaultKind::toString).toArray(String[]::new);
    Beforehand.test("lease")
        .set("lease", "20ms")
        .set("retry", "10ms")
        .faults(all)
        .properties("fencing", "progress")
        .runs(RUNS)
        .assertHolds();
  }

  @Test
  void itOutlivesAMinorityAndForetellsThatItStopsWithoutAMajority() {
    Beforehand.test("lease")
        .nodes(5)
        .requests(2)
        .faults("crash", "loss")
        .crashes(2)
        .runs(50)
        .assertHolds();
    Report report =
        Beforehand.test("lease").nodes(2).faults("crash").shrink(false).assertViolates("progress");
    assertThat(report.outcome().excuses().get("progress"))
        .containsExactly("a majority of the processes stays up");
  }

  @Test
  void aVoteThatNeverRunsOutIsASurpriseAlsoAfterShrinking() {
    Protocol<State, Message> lock =
        new Altered<>(new MajorityLease()) {
          @Override
          public State onTimer(State state, String timer, Context<Message> context) {
            return state;
          }
        };
    assertThat(
            Beforehand.test(lock)
                .faults("crash")
                .assertViolates("progress")
                .outcome()
                .hasUnexpectedFailure())
        .isTrue();
  }

  @Test
  void votersThatForgetTheirPromisesLoseFencing() {
    Protocol<State, Message> lock =
        new Altered<>(new MajorityLease()) {
          @Override
          public State onRestart(State before, Context<Message> context) {
            return initial(context);
          }
        };
    Beforehand.test(lock).faults("restart").assertViolates("fencing");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 700})
  void onSlowLinksEveryRequestGetsALeaseWithTimeLeft(int millis) {
    Fault slow =
        Fault.delay(
            Duration.ZERO, Duration.ofHours(1), Fault.ANY, Fault.ANY, Duration.ofMillis(millis));
    History history =
        Beforehand.test("lease")
            .plan(List.of(slow))
            .runs(5)
            .assertHolds()
            .outcome()
            .history()
            .orElseThrow();
    assertThat(new Analysis(history).locks().get(0).holds())
        .hasSize(9)
        .allSatisfy(
            hold -> {
              long granted = history.time(hold.grant());
              long until = history.time(hold.request().invoke()) + history.lease(hold.grant());
              assertThat(granted).isLessThan(Duration.ofMinutes(2).toNanos());
              assertThat(until - granted).isGreaterThanOrEqualTo(Duration.ofMillis(100).toNanos());
            });
  }
}
