package dev.beforehand.harness.explore;

import static dev.beforehand.harness.explore.Explorations.firstScope;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.run.Move;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.SavedSchedules;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.locks.LamportMutex;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The model checker through the test API: its settings, and the reports and replays of what it
 * finds.
 */
class ExplorationTest {
  @TempDir Path out;

  private Experiment test(String name) {
    return Beforehand.test(name).nodes(2).reportTo(out);
  }

  private Experiment test(Protocol<?, ?> protocol) {
    return Beforehand.test(protocol).nodes(2).reportTo(out);
  }

  private static String reason(Report report, String property) {
    assertThat(report.verdict(property)).isEqualTo(Verdict.UNKNOWN);
    return report.outcome().findings().get(property).reason();
  }

  @Test
  void eachCounterexampleHasAPageAHistoryAndAReplay() {
    for (String fault : List.of("reorder", "loss", "duplicate", "crash", "restart")) {
      Experiment lamport = test("lamport").requests(2).faults(fault).properties("progress");
      assertThat(lamport.explore(firstScope()).files())
          .isNotEmpty()
          .allSatisfy(
              told -> {
                String property = told.failure().property();
                assertThat(told.failure().faults()).containsExactly(fault);
                assertThat(told.page()).isNotEmptyFile();
                assertThat(Checker.check(JsonReader.read(told.history())).verdict(property))
                    .isEqualTo(Verdict.VIOLATED);
                lamport.replay(told.replay()).assertViolates(property);
              });
    }
  }

  /**
   * Answers its client after two messages to itself, and throws unless each comes once, in order.
   */
  private record SelfMessagingClock() implements Protocol<Integer, Integer> {
    @Override
    public Integer initial(Context<Integer> context) {
      return 0;
    }

    @Override
    public Integer onRequest(Integer read, Context<Integer> context) {
      context.broadcast(0);
      context.send(context.self(), 1);
      context.send(context.self(), 2);
      return 0;
    }

    @Override
    public Integer onMessage(Integer read, Received<Integer> received, Context<Integer> context) {
      if (received.from() != context.self()) {
        return read;
      }
      assertThat(received.message()).isEqualTo(read + 1);
      if (read == 1) {
        context.answer(context.self());
      }
      return read + 1;
    }

    @Override
    public Traits traits() {
      return Traits.globalClock().judgedFor("progress");
    }
  }

  @Test
  void noFaultStrikesAMessageToOneselfAsInTheSimulator() {
    for (String fault : List.of("reorder", "loss", "duplicate")) {
      test(new SelfMessagingClock()).faults(fault).explore(firstScope()).assertHolds();
    }
    test(new SelfMessagingClock()).faults("reorder", "loss", "duplicate").runs(200).assertHolds();
  }

  @Test
  void anApplicationMessageCostsACentralLockItsOrder() {
    Experiment central = test("central").nodes(3).properties("order");
    assertThat(central.explore(firstScope()).assertHolds().toString())
        .contains("no application messages");
    central.explore(firstScope().appMessages(1)).assertViolates("order");
  }

  @Test
  void invariantsAreProvedOrRefuted() {
    Report report =
        test("lamport")
            .explore(
                firstScope()
                    .invariant(
                        "short queues",
                        LamportMutex.State.class,
                        all -> all.states().stream().allMatch(one -> one.queue().size() <= 2))
                    .invariant("no crowd", Object.class, all -> all.count(Phase.WAITING) < 2));
    assertThat(report.verdict("short queues")).isEqualTo(Verdict.HOLDS);
    assertThat(report.verdict("exclusion")).isEqualTo(Verdict.HOLDS);
    Report.FailureFiles told = report.assertViolates("no crowd").files().get(0);
    assertThat(SavedSchedules.of(told.failure()).moves())
        .extracting(Move::kind)
        .containsExactly(Move.Kind.RELEASE, Move.Kind.REQUEST, Move.Kind.REQUEST);
    assertThat(test("lamport").replay(told.replay()).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void anInvariantCanBeFalseAtTheStart() {
    Exploration never = firstScope().invariant("never", Object.class, all -> false);
    assertThat(test("central").explore(never).assertViolates("never").page()).isNotEmptyFile();
  }

  @Test
  void anInvariantThatThrowsOrTakesANameIsRefused() {
    assertThatThrownBy(
            () -> test("lamport").explore(firstScope().invariant("x", Long.class, all -> true)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the invariant 'x' threw java.lang.ClassCastException");
    Exploration asserting = firstScope().invariant("y", Object.class, all -> fail("no"));
    assertThatThrownBy(() -> test("lamport").explore(asserting))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the invariant 'y' threw java.lang.AssertionError");
    assertThatThrownBy(
            () ->
                test("lamport")
                    .explore(firstScope().invariant("fencing", Object.class, all -> true)))
        .hasMessageContaining("is taken");
  }

  @Test
  void aLimitGivesUnknownWithTheDepthCovered() {
    List<Exploration.Status> heard = new ArrayList<>();
    Experiment lamport = test("lamport").nodes(3).faults("crash");
    Report report = lamport.explore(firstScope().maxStates(5000).onProgress(heard::add));
    Exploration.Status last = heard.get(heard.size() - 1);
    assertThat(last.states()).isGreaterThan(5000);
    assertThat(last.bytes()).isGreaterThan(5000 * Long.BYTES);
    assertThat(reason(report, "exclusion"))
        .contains("the limit of 5,000 states", "the runs of up to " + last.depth() + " steps");
    report.assertViolates("progress");
    assertThat(reason(lamport.explore(firstScope().maxTime(Duration.ofNanos(1))), "order"))
        .contains("reached the limit of");
  }

  /** P0 holds the lock at the start and is refused it later. P1 takes it after some timeouts. */
  private record TimeoutLock(int timeouts, Traits kind) implements Protocol<Integer, String> {
    @Override
    public Integer initial(Context<String> context) {
      return 0;
    }

    @Override
    public Integer onRequest(Integer left, Context<String> context) {
      if (context.self() == 0) {
        context.fail();
        return left;
      }
      context.broadcast("HELLO");
      return onTimer(timeouts, "wait", context);
    }

    @Override
    public Integer onMessage(Integer left, Received<String> received, Context<String> context) {
      return left;
    }

    @Override
    public Integer onTimer(Integer left, String timer, Context<String> context) {
      if (left == 0) {
        context.grant();
        return 0;
      }
      context.setTimer(timer, Duration.ofSeconds(1));
      return left - 1;
    }

    @Override
    public Traits traits() {
      return kind.heldAtStartBy(0);
    }
  }

  @Test
  void retriesPastTheBoundLeaveProgressUnknown() {
    Experiment slow = test(new TimeoutLock(7, Traits.lock())).properties("progress");
    Report report = slow.explore(firstScope());
    assertThat(reason(report, "progress")).contains("timeouts");
    assertThat(report.outcome().conditions().setup()).contains("at most 6 timeouts in a row");
    slow.explore(firstScope().timeouts(7)).assertHolds();
  }

  @Test
  void holdsThatOnlyATimeoutKeepsApartAreCaught() {
    Exploration bounds =
        firstScope().invariant("apart", Object.class, all -> all.count(Phase.HOLDING) < 2);
    Report report = test(new TimeoutLock(3, Traits.lock())).explore(bounds);
    assertThat(report.verdict("apart")).isEqualTo(Verdict.HOLDS);
    assertThat(report.assertViolates("exclusion").toString()).contains("no word of P0's release");
  }

  @Test
  void aHoldWithNoLeaseOutlastsTheTimersUnlessItIsBounded() {
    Experiment lease = test(new TimeoutLock(1, Traits.lock().timed())).properties("exclusion");
    lease.explore(firstScope()).assertViolates("exclusion");
    Exploration shortHolds = firstScope().maxHold(Duration.ofSeconds(1));
    lease.explore(shortHolds).assertHolds();
    Report paused = lease.faults("pause").explore(shortHolds).assertViolates("exclusion");
    assertThat(paused.outcome().failures().get(0).faults()).containsExactly("pause");
  }

  /** P0's try-lock. The bug: P1 never tells it of a release. */
  private record TryLock(boolean bug) implements Protocol<Boolean, String> {
    @Override
    public Traits traits() {
      return Traits.lock().withoutClock().judgedFor("exclusion", "progress");
    }

    @Override
    public Boolean initial(Context<String> context) {
      return false;
    }

    @Override
    public Boolean onRequest(Boolean taken, Context<String> context) {
      context.send(0, "TRY");
      return taken;
    }

    @Override
    public Boolean onRelease(Boolean taken, Context<String> context) {
      if (!bug || context.self() != 1) {
        context.send(0, "FREE");
      }
      return taken;
    }

    @Override
    public Boolean onMessage(Boolean taken, Received<String> received, Context<String> context) {
      switch (received.message()) {
        case "TRY" -> context.send(received.from(), taken ? "NO" : "YES");
        case "YES" -> context.grant();
        case "NO" -> context.fail();
        default -> {
          return false;
        }
      }
      return taken || received.message().equals("TRY");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLockThatRefusesEveryoneForEverMakesNoProgress(boolean timed) {
    Exploration bounds = timed ? firstScope().tick(Duration.ofMillis(5)) : firstScope();
    test(new TryLock(false)).explore(bounds).assertHolds();
    Experiment leaking = test(new TryLock(true));
    Report report = leaking.explore(bounds).assertViolates("progress");
    assertThat(report.toString()).contains("refuses everyone for ever");
    leaking.replay(report.files().get(0).replay()).assertViolates("progress");
  }

  /** Broadcasts on a request, and on a receipt waits for a permit. */
  private record BlockingLock(Semaphore permits) implements Protocol<Integer, String> {
    @Override
    public Integer initial(Context<String> context) {
      return 0;
    }

    @Override
    public Integer onRequest(Integer state, Context<String> context) {
      context.broadcast("HELLO");
      return state;
    }

    @Override
    public Integer onMessage(Integer state, Received<String> received, Context<String> context) {
      permits.acquireUninterruptibly();
      return state;
    }
  }

  @Test
  void aHandlerThatNeverReturnsIsNamed() {
    Semaphore never = new Semaphore(0);
    try {
      Report report =
          test(new BlockingLock(never))
              .handlerLimit(Duration.ofMillis(500))
              .explore(firstScope())
              .assertViolates(Checker.HANDLERS);

      assertThat(reason(report, "exclusion")).contains("handler's failure");
      assertThat(report.findings().get(Checker.HANDLERS).summary()).contains("never ends");
    } finally {
      never.release(100);
    }
  }
}
