package dev.beforehand.harness.explore;

import static dev.beforehand.harness.explore.Explorations.firstModel;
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
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reports, invariants, limits, timers, and protocols that break the rules. */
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
      assertThat(lamport.explore(firstModel()).files())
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

  @Test
  void counterexamplesAreTheSameForAnyNumberOfThreads() {
    Experiment lamport =
        test("lamport").nodes(3).faults("loss").properties("progress", "exclusion");
    assertThat(lamport.threads(4).explore(firstModel()).outcome().failures())
        .extracting(SavedSchedules::of)
        .hasSize(2)
        .isEqualTo(
            lamport.threads(1).explore(firstModel()).outcome().failures().stream()
                .map(SavedSchedules::of)
                .toList());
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
      test(new SelfMessagingClock()).faults(fault).explore(firstModel()).assertHolds();
    }
    test(new SelfMessagingClock()).faults("reorder", "loss", "duplicate").runs(200).assertHolds();
  }

  @Test
  void anApplicationMessageCostsACentralLockItsOrder() {
    Experiment central = test("central").nodes(3).properties("order");
    assertThat(central.explore(firstModel()).assertHolds().toString())
        .contains("no application messages");
    central.explore(firstModel().appMessages(1)).assertViolates("order");
  }

  @Test
  void invariantsAreProvedOrRefuted() {
    Report report =
        test("lamport")
            .explore(
                firstModel()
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
    Exploration never = firstModel().invariant("never", Object.class, all -> false);
    assertThat(test("central").explore(never).assertViolates("never").page()).isNotEmptyFile();
  }

  @Test
  void anInvariantThatThrowsOrTakesANameIsRefused() {
    assertThatThrownBy(
            () -> test("lamport").explore(firstModel().invariant("x", Long.class, all -> true)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the invariant 'x' threw java.lang.ClassCastException");
    Exploration asserting = firstModel().invariant("y", Object.class, all -> fail("no"));
    assertThatThrownBy(() -> test("lamport").explore(asserting))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the invariant 'y' threw java.lang.AssertionError");
    assertThatThrownBy(
            () ->
                test("lamport")
                    .explore(firstModel().invariant("fencing", Object.class, all -> true)))
        .hasMessageContaining("is taken");
  }

  @Test
  void aLimitGivesUnknownWithTheDepthCovered() {
    List<Exploration.Status> heard = new ArrayList<>();
    Experiment lamport = test("lamport").nodes(3).faults("crash");
    Report report = lamport.explore(firstModel().maxStates(5000).onProgress(heard::add));
    Exploration.Status last = heard.get(heard.size() - 1);
    assertThat(last.states()).isGreaterThan(5000);
    assertThat(last.bytes()).isGreaterThan(5000 * Long.BYTES);
    assertThat(reason(report, "exclusion"))
        .contains("the limit of 5,000 states", "the runs of up to " + last.depth() + " steps");
    report.assertViolates("progress");
    assertThat(reason(lamport.explore(firstModel().maxTime(Duration.ofNanos(1))), "order"))
        .contains("reached the limit of");
  }

  @Test
  void whatIsNeverTestedOrNotModelledIsUnknown() {
    assertThat(reason(test("lamport").properties("fencing").explore(firstModel()), "fencing"))
        .contains("no fencing tokens");
    assertThat(
            reason(
                test("lamport").properties("within-lease").explore(firstModel()), "within-lease"))
        .contains("does not cover");
    assertThat(reason(test("lamport-tla").properties("progress").explore(firstModel()), "progress"))
        .contains("own bounds");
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
    Report report = slow.explore(firstModel());
    assertThat(reason(report, "progress")).contains("timeouts");
    assertThat(report.outcome().conditions().setup()).contains("at most 6 timeouts in a row");
    slow.explore(firstModel().timeouts(7)).assertHolds();
  }

  @Test
  void holdsThatOnlyATimeoutKeepsApartAreCaught() {
    Exploration bounds =
        firstModel().invariant("apart", Object.class, all -> all.count(Phase.HOLDING) < 2);
    Report report = test(new TimeoutLock(3, Traits.lock())).explore(bounds);
    assertThat(report.verdict("apart")).isEqualTo(Verdict.HOLDS);
    assertThat(report.assertViolates("exclusion").toString()).contains("no word of P0's release");
  }

  @Test
  void aHoldWithNoLeaseOutlastsTheTimersUnlessItIsBounded() {
    Experiment lease = test(new TimeoutLock(1, Traits.lock().timed())).properties("exclusion");
    lease.explore(firstModel()).assertViolates("exclusion");
    Exploration shortHolds = firstModel().maxHold(Duration.ofSeconds(1));
    lease.explore(shortHolds).assertHolds();
    Report paused = lease.faults("pause").explore(shortHolds).assertViolates("exclusion");
    assertThat(paused.outcome().failures().get(0).faults()).containsExactly("pause");
  }

  /** Broadcasts on a request, and leaves each message to the given handler. */
  private record CustomHandlerLock(BiFunction<Object, Context<String>, Object> handler)
      implements Protocol<Object, String> {
    @Override
    public Object initial(Context<String> context) {
      return List.of();
    }

    @Override
    public Object onRequest(Object state, Context<String> context) {
      context.broadcast("HELLO");
      if (context.self() == 0) {
        context.grant();
      }
      return state;
    }

    @Override
    public Object onMessage(Object state, Received<String> received, Context<String> context) {
      return handler.apply(state, context);
    }

    @Override
    public Traits traits() {
      return Traits.lock().withoutClock();
    }
  }

  private String complaint(BiFunction<Object, Context<String>, Object> handler) {
    Report report =
        test(new CustomHandlerLock(handler))
            .handlerLimit(Duration.ofMillis(500))
            .explore(firstModel());
    report.assertViolates(Checker.HANDLERS);
    assertThat(reason(report, "exclusion")).contains("handler's failure");
    return report.outcome().failure(Checker.HANDLERS).orElseThrow().violation().summary();
  }

  @Test
  void aHandlerThatBreaksARuleIsNamed() {
    assertThat(complaint((state, context) -> null)).contains("onMessage (HELLO", "returned null");
    AtomicInteger calls = new AtomicInteger();
    assertThat(complaint((state, context) -> calls.incrementAndGet()))
        .contains("is not deterministic");
    Semaphore never = new Semaphore(0);
    try {
      assertThat(
              complaint(
                  (state, context) -> {
                    never.acquireUninterruptibly();
                    return state;
                  }))
          .contains("never ends");
    } finally {
      never.release(100);
    }
  }

  @Test
  void aStateChangedInPlaceIsCaught() {
    assertThat(
            complaint(
                (state, context) -> {
                  context.broadcast("AGAIN");
                  if (state instanceof ArrayList<?> list) {
                    list.add(null);
                    return list;
                  }
                  return new ArrayList<>(List.of(1));
                }))
        .contains("changed its state in place");
  }

  /** P0 keeps those who have asked in a set, under numbers that collide in a hash table. */
  private record ArrivalOrderProtocol(Function<Set<Integer>, Set<Integer>> copier)
      implements Protocol<Optional<Set<Integer>>, String> {
    @Override
    public Optional<Set<Integer>> initial(Context<String> context) {
      return Optional.of(Set.of());
    }

    @Override
    public Optional<Set<Integer>> onRequest(Optional<Set<Integer>> queue, Context<String> context) {
      context.send(0, "HELLO");
      return queue;
    }

    @Override
    public Optional<Set<Integer>> onMessage(
        Optional<Set<Integer>> queue, Received<String> received, Context<String> context) {
      Set<Integer> longer = copier.apply(queue.orElseThrow());
      longer.add(64 * received.from());
      return Optional.of(longer);
    }

    @Override
    public Traits traits() {
      return Traits.lock().withoutClock();
    }
  }

  @Test
  void equalSetsAreToldApartByTheirOrder() {
    Exploration bounds = firstModel();
    for (String order : List.of("[0, 64]", "[64, 0]")) {
      bounds.invariant(
          order, Optional.class, all -> !all.states().get(0).get().toString().equals(order));
    }
    for (ArrivalOrderProtocol arrivals :
        List.of(
            new ArrivalOrderProtocol(LinkedHashSet::new), new ArrivalOrderProtocol(HashSet::new))) {
      test(arrivals).explore(bounds).assertViolates("[0, 64]").assertViolates("[64, 0]");
    }
  }

  /** P0 sends four letters to P1, which keeps a durable log of each letter and restart. */
  private record MessageLogProtocol(int longestNote) implements Protocol<String, String> {
    @Override
    public String initial(Context<String> context) {
      if (context.self() == 0) {
        List.of("a", "b", "c", "d").forEach(context::broadcast);
      }
      return "";
    }

    @Override
    public String onRequest(String note, Context<String> context) {
      return note;
    }

    @Override
    public String onMessage(String note, Received<String> received, Context<String> context) {
      return note + received.message();
    }

    @Override
    public String onRestart(String note, Context<String> context) {
      return note + "!";
    }

    @Override
    public boolean isWithinBounds(String note) {
      return note.length() <= longestNote;
    }

    @Override
    public Traits traits() {
      return Traits.lock().withoutClock().heldAtStartBy(0);
    }
  }

  @Test
  void aMessageCanOvertakeAndBeDroppedByAProcessThatIsDown() {
    Exploration bounds =
        firstModel()
            .maxFaults(2)
            .invariant("no gap", String.class, all -> !all.states().get(1).equals("!acd"));
    Experiment spelling = test(new MessageLogProtocol(9)).properties("exclusion");
    spelling.faults("restart").explore(bounds).assertHolds();
    spelling.faults("restart", "reorder").explore(bounds).assertViolates("no gap");
  }

  @Test
  void aStartOutsideTheProtocolsBoundsProvesNothing() {
    Report report =
        test(new MessageLogProtocol(-1))
            .explore(firstModel().invariant("never", Object.class, all -> false));
    assertThat(reason(report, "exclusion")).contains("starts outside");
    assertThat(reason(report, "never")).contains("starts outside");
  }

  /** P1 is granted at once. P0 tells it of its request, and gives up after 20 timeouts. */
  private record AbandoningLock() implements Protocol<Integer, String> {
    @Override
    public Integer initial(Context<String> context) {
      return 20;
    }

    @Override
    public Integer onRequest(Integer left, Context<String> context) {
      if (context.self() == 1) {
        context.grant();
        return left;
      }
      context.broadcast("HELLO");
      return onTimer(left, "wait", context);
    }

    @Override
    public Integer onMessage(Integer left, Received<String> received, Context<String> context) {
      return left;
    }

    @Override
    public Integer onTimer(Integer left, String timer, Context<String> context) {
      if (left == 0) {
        context.fail();
      } else {
        context.setTimer(timer, Duration.ofSeconds(1));
      }
      return left - 1;
    }
  }

  @Test
  void anOvertakenRequestThatMayYetFailIsNoViolation() {
    Experiment order = test(new AbandoningLock()).properties("order");
    order.explore(firstModel().timeouts(20)).assertHolds();
    assertThat(reason(order.explore(firstModel()), "order"))
        .contains("not certain that it then fails");
    assertThat(reason(order.explore(firstModel().timeouts(20).maxStates(30)), "order"))
        .contains("the limit of 30 states");
  }

  @Test
  void aStateWithoutEqualsIsRefused() {
    assertThatThrownBy(
            () -> test(new CustomHandlerLock((state, context) -> new int[1])).explore(firstModel()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("compares states and messages by value");
  }

  @Test
  void messagesThatCircleForEverProveNoProgress() {
    CustomHandlerLock echo =
        new CustomHandlerLock(
            (state, context) -> {
              context.broadcast("HELLO");
              return state;
            });
    assertThat(reason(test(echo).explore(firstModel()), "progress")).contains("steps go on and on");
  }
}
