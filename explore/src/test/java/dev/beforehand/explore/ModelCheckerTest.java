package dev.beforehand.explore;

import static dev.beforehand.explore.Limits.firstScope;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Checker;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.impl.locks.TlaLamportMutex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Protocols that break the rules or meet rare faults, and what must stay unknown. */
class ModelCheckerTest {
  private static TestSearch test(Protocol<?, ?> protocol) {
    return new TestSearch(protocol).nodes(2);
  }

  @Test
  void counterexamplesAreTheSameForAnyNumberOfThreads() {
    TestSearch lamport =
        test(new LamportMutex()).nodes(3).faults("loss").properties("progress", "exclusion");
    assertThat(lamport.threads(4).explore(firstScope()).violations())
        .hasSize(2)
        .isEqualTo(lamport.threads(1).explore(firstScope()).violations());
  }

  @Test
  void whatIsNeverTestedOrNotCoveredIsUnknown() {
    assertThat(
            test(new LamportMutex())
                .properties("fencing")
                .explore(firstScope())
                .whyUnknown("fencing"))
        .contains("no fencing tokens");
    assertThat(
            test(new LamportMutex())
                .properties("within-lease")
                .explore(firstScope())
                .whyUnknown("within-lease"))
        .contains("does not cover");
    assertThat(
            test(new TlaLamportMutex(Parameters.defaults()))
                .properties("progress")
                .explore(firstScope())
                .whyUnknown("progress"))
        .contains("own bounds");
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
    Answers answers = test(new CustomHandlerLock(handler)).explore(firstScope());
    answers.assertViolates(Checker.HANDLERS);
    assertThat(answers.whyUnknown("exclusion")).contains("handler's failure");
    return answers.violation(Checker.HANDLERS).orElseThrow().summary();
  }

  @Test
  void aHandlerThatBreaksARuleIsNamed() {
    assertThat(complaint((state, context) -> null)).contains("onMessage (HELLO", "returned null");
    AtomicInteger calls = new AtomicInteger();
    assertThat(complaint((state, context) -> calls.incrementAndGet()))
        .contains("is not deterministic");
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
    Limits bounds = firstScope();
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
    Limits bounds =
        firstScope()
            .with(Bound.FAULTS, 2)
            .invariant("no gap", String.class, all -> !all.states().get(1).equals("!acd"));
    TestSearch spelling = test(new MessageLogProtocol(9)).properties("exclusion");
    spelling.faults("restart").explore(bounds).assertHolds();
    spelling.faults("restart", "reorder").explore(bounds).assertViolates("no gap");
  }

  @Test
  void aStartOutsideTheProtocolsBoundsProvesNothing() {
    Answers answers =
        test(new MessageLogProtocol(-1))
            .explore(firstScope().invariant("never", Object.class, all -> false));
    assertThat(answers.whyUnknown("exclusion")).contains("starts outside");
    assertThat(answers.whyUnknown("never")).contains("starts outside");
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
    TestSearch order = test(new AbandoningLock()).properties("order");
    order.explore(firstScope().with(Bound.TIMEOUTS, 20)).assertHolds();
    assertThat(order.explore(firstScope()).whyUnknown("order"))
        .contains("not certain that it then fails");
    assertThat(
            order.explore(firstScope().with(Bound.TIMEOUTS, 20).maxStates(30)).whyUnknown("order"))
        .contains("the limit of 30 states");
  }

  @Test
  void aStateWithoutEqualsIsRefused() {
    assertThatThrownBy(
            () -> test(new CustomHandlerLock((state, context) -> new int[1])).explore(firstScope()))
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
    assertThat(test(echo).explore(firstScope()).whyUnknown("progress"))
        .contains("steps go on and on");
  }
}
