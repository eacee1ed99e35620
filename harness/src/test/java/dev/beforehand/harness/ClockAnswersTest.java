package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.HybridClock;
import dev.beforehand.impl.clocks.TimestampOracle;
import dev.beforehand.impl.clocks.TimestampOracle.Message;
import dev.beforehand.impl.clocks.TimestampOracle.State;
import dev.beforehand.impl.locks.LamportMutex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the clocks promise, and four bugs from real ones that the default search must catch. */
class ClockAnswersTest {
  private static final String CONDITION = "clock-condition";
  private static final int RUNS = 200;

  /** The hybrid clock, to be broken in one place. */
  private static class Hybrid implements Clock {
    private final Clock sound = new HybridClock();

    @Override
    public Stamp initial() {
      return sound.initial();
    }

    @Override
    public Stamp tick(Stamp last, String process, long now) {
      return sound.tick(last, process, now);
    }

    @Override
    public Stamp receive(Stamp last, Stamp carried, String process, long now) {
      return tick(last.isBefore(carried) ? carried : last, process, now);
    }

    static long part(Stamp stamp, int index) {
      return ((Stamp.Hybrid) stamp).part(index);
    }
  }

  private static final class IgnoresTheRemoteCounterOnATie extends Hybrid {
    @Override
    public Stamp receive(Stamp last, Stamp carried, String process, long now) {
      return part(last, 0) == part(carried, 0)
          ? tick(last, process, now)
          : super.receive(last, carried, process, now);
    }
  }

  /** Its counter has the few bits that a run of the default size can use up. */
  private static final class OverflowsItsCounter extends Hybrid {
    @Override
    public Stamp tick(Stamp last, String process, long now) {
      Stamp next = super.tick(last, process, now);
      return new Stamp.Hybrid(part(next, 0), part(next, 1) % 32);
    }
  }

  private static final class TrustsPhysicalTimeAfterARestart extends Hybrid {
    @Override
    public Stamp restart(Stamp stored, long now) {
      return new Stamp.Hybrid(now, 0);
    }
  }

  /** Lamport's mutex with a clock that is stored durably. */
  private static Experiment withDurableClock() {
    LamportMutex mutex = new LamportMutex();
    return Beforehand.test(
            new Altered<>(mutex) {
              @Override
              public Traits traits() {
                return mutex.traits().durableClock();
              }
            })
        .properties(CONDITION)
        .faults("skew", "restart");
  }

  @ParameterizedTest
  @ValueSource(strings = {"vector", "hybrid"})
  void theMutexRunsOnALogicalClockUnderSkew(String clock) {
    Beforehand.test("lamport").clock(clock).faults("skew", "delay").runs(RUNS).assertHolds();
    withDurableClock().clock(clock).runs(RUNS).assertHolds();
  }

  @Test
  void theWallClockFailsUnderSkewAlone() {
    Beforehand.test("lamport").clock("wall").runs(RUNS).assertHolds();
    Report report =
        Beforehand.test("lamport").clock("wall").faults("skew").assertViolates(CONDITION);
    assertThat(report.outcome().hasUnexpectedFailure()).isFalse();
  }

  @Test
  void vectorsAreSmallerExactlyWhereAnEventHappenedBefore() {
    History history =
        Beforehand.test("lamport")
            .clock("vector")
            .faults("delay")
            .runs(1)
            .search()
            .history()
            .orElseThrow();
    List<BitSet> pasts = new ArrayList<>();
    Map<Integer, Integer> latest = new HashMap<>();
    int concurrent = 0;
    for (int b = 0; b < history.size(); b++) {
      BitSet past = new BitSet();
      Integer previous = latest.put(history.process(b), b);
      for (int cause : List.of(previous == null ? History.NONE : previous, history.sendOf(b))) {
        if (cause != History.NONE) {
          past.or(pasts.get(cause));
          past.set(cause);
        }
      }
      pasts.add(past);
      for (int a = 0; a < b && history.isStamped(b); a++) {
        if (history.isStamped(a)) {
          assertThat(history.stamp(a).isBefore(history.stamp(b))).isEqualTo(past.get(a));
          assertThat(history.stamp(b).isBefore(history.stamp(a))).isFalse();
          concurrent += past.get(a) ? 0 : 1;
        }
      }
    }
    assertThat(concurrent).isPositive();
  }

  @Test
  void hybridStampsStayWithinTheSkewOfPhysicalTime() {
    Duration skew = Duration.ofMillis(20);
    List<Fault> plan = List.of(Fault.skew(Duration.ZERO, Duration.ofSeconds(9), 1, skew, 0));
    History history =
        Beforehand.test("lamport")
            .clock("hybrid")
            .plan(plan)
            .runs(1)
            .search()
            .history()
            .orElseThrow();
    List<Long> leads =
        IntStream.range(0, history.size())
            .filter(history::isStamped)
            .mapToObj(event -> Hybrid.part(history.stamp(event), 0) - history.time(event))
            .toList();
    // The simulator's physical clock also moves by a nanosecond for each event of one instant.
    assertThat(Collections.max(leads) - Collections.min(leads)).isBetween(1L, skew.toNanos() + 100);
  }

  @Test
  void ignoringTheRemoteCounterOnATieIsCaught() {
    Beforehand.test("lamport")
        .clock(IgnoresTheRemoteCounterOnATie.class)
        .faults("skew")
        .assertViolates(CONDITION);
  }

  @Test
  void aCounterThatOverflowsIsCaught() {
    Experiment experiment = Beforehand.test("lamport").clock(OverflowsItsCounter.class);
    experiment.runs(RUNS).assertHolds();
    experiment.runs(Experiment.DEFAULT_RUNS).faults("skew").assertViolates(CONDITION);
  }

  @Test
  void goingBackwardsAfterARestartIsCaught() {
    Report report =
        withDurableClock().clock(TrustsPhysicalTimeAfterARestart.class).assertViolates(CONDITION);
    assertThat(report.outcome().failures().get(0).faults()).contains("skew", "restart");
  }

  @Test
  void theOracleKeepsItsOrderUnderRestartAndLoss() {
    Beforehand.test("timestamp-oracle").faults("restart", "loss").runs(5 * RUNS).assertHolds();
  }

  @Test
  void anOracleThatIsGoneCostsProgressAlone() {
    Report report = Beforehand.test("timestamp-oracle").faults("crash").runs(RUNS).run();
    report.assertViolates("progress");
    assertThat(report.verdict("stamp-order")).isEqualTo(Verdict.HOLDS);
  }

  @Test
  void anOracleThatRestartsBelowWhatItHandedOutIsCaught() {
    Protocol<State, Message> oracle =
        new Altered<>(new TimestampOracle()) {
          @Override
          public State onRestart(State before, Context<Message> context) {
            long rangeStart = Math.max(0, before.reserved() - 4);
            return new State(before.call(), false, rangeStart, before.reserved());
          }
        };
    Report report = Beforehand.test(oracle).faults("restart").assertViolates("stamp-order");
    assertThat(report.outcome().hasUnexpectedFailure()).isTrue();
  }
}
