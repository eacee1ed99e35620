package dev.beforehand.harness.clocks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.clocks.ClockPlan;
import dev.beforehand.faults.clocks.ClockRun;
import dev.beforehand.faults.clocks.ClockSimulator;
import dev.beforehand.faults.clocks.ClockStep;
import dev.beforehand.faults.clocks.ClockSubject;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.clocks.HybridClock;
import dev.beforehand.impl.clocks.MutableClock;
import dev.beforehand.impl.clocks.Postmark;
import dev.beforehand.impl.clocks.ProcessClock;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClockExperimentTest {
  private static final int FEW_RUNS = 15;

  private static ClockExperiment test(Class<?> type) {
    return ClockExperiment.of(type).reportTo(null);
  }

  private static ClockExperiment ids(ClockExperiment.GeneratorFactory generators) {
    return ClockExperiment.ofIds("test", generators).reportTo(null).runs(8);
  }

  @ParameterizedTest
  @CsvSource({
    "CounterWraps, clock-condition, '4,097 stamps; the last is not above the last but one'",
    "GivesUp, clock-condition, clock goes back 20 s",
    "ViaDouble, clock-condition, receives from",
    "MergesAnHourAhead, near-time, ahead of every physical clock",
    "RestartForgetsCounter, clock-condition, restart"
  })
  void aFlawedClockIsFoundAndToldInShort(String name, String property, String words)
      throws Exception {
    Report report =
        test(Class.forName(HybridClocks.class.getName() + "$" + name)).assertViolates(property);
    assertThat(report.toString()).contains(words);
    assertThat(report.outcome().history().orElseThrow().size()).isLessThan(10);
  }

  @Test
  @Tag("proof")
  void aBurstFillsACounterOf18Bits() {
    assertThat(
            test(HybridClocks.WideCounterWraps.class)
                .faults("none")
                .assertViolates("clock-condition")
                .toString())
        .contains("262,14");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lamport", "vector", "hybrid"})
  void theBuiltInLogicalClocksHold(String name) {
    Report report = ClockExperiment.of(name).reportTo(null).runs(FEW_RUNS).assertHolds();
    assertThat(report.findings().containsKey("near-time")).isEqualTo(name.equals("hybrid"));
  }

  @Test
  void theWallClockFailsOnlyAsItSays() {
    ClockExperiment wall = ClockExperiment.of("wall").reportTo(null).runs(FEW_RUNS);
    assertThat(wall.assertViolates("clock-condition").outcome().hasUnexpectedFailure()).isFalse();
    wall.faults("all").assertHolds();
  }

  @Test
  void aRefusalIsNoViolationAndNoPass() {
    assertThat(test(HybridClocks.RefusesFarAhead.class).runs(2 * FEW_RUNS).assertHolds().toString())
        .contains("too far ahead");
    assertThat(test(HybridClocks.RefusesMessages.class).runs(8).run().verdict())
        .isEqualTo(Verdict.UNKNOWN);
    Report report = ids(process -> () -> Optional.<Long>empty().orElseThrow()).run();
    assertThat(report.findings().values())
        .allMatch(finding -> finding.summary().contains("NoSuchElement"));
    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  /** Our own clock of an application. */
  static class OwnProcessClock implements MutableClock<Stamp> {
    private final ProcessClock clock;

    OwnProcessClock(int process) {
      clock = new ProcessClock("P" + process, new HybridClock());
    }

    @Override
    public Stamp tick() {
      return clock.local("tick");
    }

    @Override
    public Stamp receive(Stamp carried) {
      return clock.receive(new Postmark("m", carried));
    }

    @Override
    public void resume(Stamp stored) {
      clock.resume(stored);
    }
  }

  @Test
  void aProcessClockHolds() {
    assertThat(test(OwnProcessClock.class).runs(FEW_RUNS).assertHolds().findings())
        .containsKey("near-time");
  }

  /** A hybrid clock that threads share. */
  static class Shared implements MutableClock<Long> {
    final AtomicLong last = new AtomicLong();

    @Override
    public Long tick() {
      return last.accumulateAndGet(now(), (old, now) -> Math.max(old + 1, now));
    }

    @Override
    public Long receive(Long carried) {
      return last.accumulateAndGet(
          Math.max(carried + 1, now()), (old, least) -> Math.max(old + 1, least));
    }

    static long now() {
      return System.currentTimeMillis() << 16;
    }

    @Override
    public boolean isThreadSafe() {
      return true;
    }
  }

  static class LosesAnUpdate extends Shared {
    @Override
    public Long receive(Long carried) {
      long next = Math.max(Math.max(last.get(), carried) + 1, now());
      last.set(next);
      return next;
    }
  }

  @Test
  void aThreadRacesWithAReceipt(@TempDir Path out) {
    test(Shared.class).runs(4 * FEW_RUNS).assertHolds();
    Report found = test(LosesAnUpdate.class).reportTo(out).assertViolates("clock-condition");
    assertThat(found.toString()).contains("held up");
    Path replay = found.files().get(0).replay();
    assertThat(test(LosesAnUpdate.class).replay(replay).verdict()).isEqualTo(Verdict.VIOLATED);
    test(Shared.class).replay(replay).assertNotViolated();
  }

  /** A vector clock with stamps and a comparison of its own. */
  static class Vectors implements MutableClock<List<Long>> {
    private final int process;
    private final long[] counts = new long[3];

    Vectors(int process) {
      this.process = process;
    }

    @Override
    public List<Long> tick() {
      counts[process]++;
      return List.of(counts[0], counts[1], counts[2]);
    }

    @Override
    public List<Long> receive(List<Long> carried) {
      Arrays.setAll(counts, i -> Math.max(counts[i], carried.get(i)));
      return tick();
    }

    @Override
    public Order compare(List<Long> a, List<Long> b) {
      boolean less = IntStream.range(0, 3).anyMatch(i -> a.get(i) < b.get(i));
      boolean more = IntStream.range(0, 3).anyMatch(i -> a.get(i) > b.get(i));
      return less && more ? concurrent() : Order.of(Boolean.compare(more, less));
    }

    Order concurrent() {
      return Order.CONCURRENT;
    }

    @Override
    public boolean detectsConcurrency() {
      return true;
    }
  }

  static class NeverConcurrent extends Vectors {
    NeverConcurrent(int process) {
      super(process);
    }

    @Override
    Order concurrent() {
      return Order.AFTER;
    }
  }

  @Test
  void aLibrarysComparisonIsCheckedAlsoInTheSavedHistory(@TempDir Path out) {
    test(Vectors.class).runs(FEW_RUNS).assertHolds();
    Report report = test(NeverConcurrent.class).reportTo(out).assertViolates("clock-condition");
    assertThat(
            Checker.check(JsonReader.read(report.files().get(0).history()))
                .findings()
                .get("clock-condition")
                .summary())
        .contains("are concurrent");
  }

  @Test
  void aGeneratorThatStoresNothingFailsOnlyAfterARestart() {
    test(Snowflakes.Borrowing.class).faults("skew").runs(FEW_RUNS).assertHolds();
    assertThat(test(Snowflakes.Borrowing.class).assertViolates("unique").toString())
        .contains("restart");
    test(Snowflakes.Durable.class).runs(FEW_RUNS).assertHolds();
  }

  @Test
  void aGeneratorMayWaitForItsClock() {
    test(Snowflakes.Waiting.class).faults("skew").runs(FEW_RUNS).assertHolds();
  }

  @Test
  void aGeneratorMayWaitMinutesForABoundThatItStored() {
    test(Snowflakes.Reserving.class).faults("restart").runs(FEW_RUNS).assertHolds();
  }

  @Test
  void aGeneratorMayWaitForAClockThatStandsStill() {
    ClockPlan plan =
        new ClockPlan(
            0,
            TimeUnit.DAYS.toNanos(20_000),
            List.of(
                new ClockStep(ClockStep.Kind.STAND_STILL, 0, 0, TimeUnit.SECONDS.toNanos(80)),
                new ClockStep(ClockStep.Kind.STAMP, 0, 0, 300)));
    ClockRun run =
        new ClockSimulator(ClockSubject.of(Snowflakes.Waiting.class), 1)
            .run(plan, new Header(List.of(), false, Map.of()));
    assertThat(run.refusals()).hasSize(1);
    assertThat(run.history().ending().error()).isNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aTimeThatIsKeptFromAnEarlierRunIsNoViolation(boolean waits) {
    // Like a real file, an object of the JDK outlasts a run.
    AtomicLong kept = new AtomicLong();
    Report report =
        ids(process ->
                () -> {
                  while (waits && System.currentTimeMillis() < kept.get() >> 20) {
                    LockSupport.parkNanos(1_000_000);
                  }
                  return kept.accumulateAndGet(
                      System.currentTimeMillis() << 20, (last, now) -> Math.max(last + 1, now));
                })
            .nodes(1)
            .run();
    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.toString()).contains("earlier run");
  }

  @Test
  void idsOfDifferentProcessesMustDiffer() {
    test(Snowflakes.IgnoresItsNode.class).faults("none").assertViolates("unique");
  }

  @Test
  void threadsRaceWithNoFault() {
    assertThat(test(Snowflakes.Racy.class).faults("none").assertViolates("monotonic").toString())
        .contains("held up");
  }

  @Test
  @Tag("proof")
  void aRepeatInTheMiddleOfABurstIsNotFoldedAway() {
    Report report =
        ids(process -> {
              AtomicLong calls = new AtomicLong();
              // It falls first, and only later repeats.
              return () -> calls.incrementAndGet() == 200 ? -100L : -calls.get();
            })
            .nodes(1)
            .runs(100)
            .faults("none")
            .assertViolates("unique");
    assertThat(report.toString()).contains("200 ids; the last repeats number 100");
  }

  @Test
  void idsThatPrintAlikeAreNotTakenForEqual() {
    ids(process -> {
          AtomicLong millis = new AtomicLong();
          return () ->
              new BigDecimal(millis.incrementAndGet()) {
                @Override
                public String toString() {
                  return "an id";
                }
              };
        })
        .nodes(1)
        .faults("none")
        .assertHolds();
  }

  @Test
  void aCallThatNeverEndsOrGivesNullIsAFailure() {
    assertThat(
            ids(process -> () -> new CompletableFuture<Long>().join())
                .assertViolates("handlers")
                .toString())
        .contains("never ends");
    assertThat(ids(process -> () -> null).assertViolates("handlers").toString()).contains("null");
  }

  @Test
  void aFailureHasAPageAndReplays(@TempDir Path out) throws IOException {
    Report found =
        test(HybridClocks.CounterWraps.class).reportTo(out).assertViolates("clock-condition");
    assertThat(found.page())
        .content()
        .contains("more in the same burst", "The stamps against time");
    Path replay = found.files().get(0).replay();
    assertThat(
            test(HybridClocks.CounterWraps.class)
                .replay(replay)
                .outcome()
                .history()
                .orElseThrow()
                .events())
        .isEqualTo(found.outcome().history().orElseThrow().events());
    test(HybridClocks.Right.class).replay(replay).assertNotViolated();
    byte[] damaged = Files.readString(replay).replace("\"stamp\"", "\"stomp\"").getBytes(UTF_8);
    assertThatThrownBy(() -> test(HybridClocks.Right.class).replay(damaged))
        .hasMessageContaining("step 1");
  }

  @Test
  void whatCannotBeTestedIsRefused() {
    assertThatThrownBy(() -> test(String.class)).hasMessageContaining("must implement");
    assertThatThrownBy(() -> test(MutableClock.class)).hasMessageContaining("constructor");
    assertThatThrownBy(() -> test(Vectors.class).faults("loss"))
        .hasMessageContaining("skew,restart");
    assertThatThrownBy(() -> ids(process -> Optional.<Supplier<Long>>empty().orElseThrow()).run())
        .hasMessageContaining("cannot be constructed");
  }
}
