package dev.beforehand.explore;

import static dev.beforehand.explore.Limits.firstScope;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.histories.Stamp;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.locks.CentralLock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the search finds by itself: wider bounds, whether stamps matter, and locks that stall in
 * quiet ways.
 */
class BoundWideningTest {
  private static Limits smallBudget() {
    return new Limits(300_000);
  }

  private static TestSearch test(Protocol<?, ?> protocol) {
    return new TestSearch(protocol);
  }

  private static String bounds(Answers answers) {
    return answers.result().bounds();
  }

  @Test
  void centralLosesItsOrderOnlyBeyondTheFirstScope() {
    TestSearch central = new TestSearch(new CentralLock()).properties("order");
    central.explore(firstScope()).assertHolds();
    central.explore(Limits.usual()).assertViolates("order");
    Answers given =
        central
            .nodes(3)
            .requests(1)
            .explore(Limits.usual().with(Bound.APP_MESSAGES, 0))
            .assertHolds();
    assertThat(bounds(given))
        .startsWith("Scopes with no application messages: 3 processes, 1 request each (");
  }

  /** Answers every request at once, and does something else at each process's second. */
  private record SecondRequest(Consumer<Context<String>> second)
      implements Protocol<Integer, String> {
    @Override
    public Traits traits() {
      return Traits.globalClock().judgedFor("progress");
    }

    @Override
    public Integer initial(Context<String> context) {
      return 0;
    }

    @Override
    public Integer onRequest(Integer made, Context<String> context) {
      if (made == 1) {
        second.accept(context);
      } else {
        context.answer(0);
      }
      return made + 1;
    }

    @Override
    public Integer onMessage(Integer made, Received<String> received, Context<String> context) {
      return made;
    }
  }

  @Test
  void aHandlerThatFailsInAWiderScopeIsAViolation() {
    test(new SecondRequest(context -> context.send(-1, "NOWHERE")))
        .explore(smallBudget())
        .assertViolates(Checker.HANDLERS);
  }

  @Test
  void anInvariantMayBeWrittenForThreeProcesses() {
    Limits third = smallBudget().invariant("third", Integer.class, all -> all.states().get(2) >= 0);
    Answers answers =
        test(new SecondRequest(context -> context.answer(0))).explore(third).assertHolds();
    assertThat(bounds(answers))
        .contains("2 processes (left out: a handler or a condition fails)", "cut off by");
  }

  @Test
  void aStampThatMattersAtOnlyOneValueIsKept() {
    Protocol<?, ?> stalls =
        new SecondRequest(
            context -> {
              if (!new Stamp.Scalar(2).equals(context.stamp())) {
                context.answer(0);
              }
            });
    TestSearch search = test(stalls).nodes(2).requests(2);
    search.explore(firstScope().with(Bound.APP_MESSAGES, 0)).assertHolds();
    search.explore(firstScope().with(Bound.APP_MESSAGES, 1)).assertViolates("progress");
  }

  @ParameterizedTest
  @ValueSource(strings = {"progress", "progress,clock-condition"})
  void aSentStampThatIsTestedForOneValueIsKept(String properties) {
    Protocol<?, ?> stalls =
        new SecondRequest(
            context -> {
              if (!(context.broadcast("PING") instanceof Stamp.Scalar sent && sent.value() == 3)) {
                context.answer(0);
              }
            });
    test(stalls)
        .nodes(2)
        .requests(2)
        .properties(properties.split(","))
        .explore(firstScope())
        .assertViolates("progress");
  }

  @Test
  void stampsThatNobodyReadsAreLeftOut() {
    TestSearch central = new TestSearch(new CentralLock()).nodes(3);
    long with = central.properties("clock-condition").explore(firstScope()).result().states();
    long without = central.properties("exclusion").explore(firstScope()).result().states();
    assertThat(without).isLessThan(with / 2);
  }

  /**
   * One term of Raft's election, with a different timeout for each process. The bug: a vote does
   * not survive a restart.
   */
  private record Election(boolean bug) implements Protocol<Election.Votes, String> {
    record Votes(boolean voted, int votes) {}

    @Override
    public Traits traits() {
      return Traits.globalClock().withoutClock().judgedFor();
    }

    @Override
    public Votes initial(Context<String> context) {
      context.setTimer("election", Duration.ofMillis(150 + 50L * context.self()));
      return new Votes(false, 0);
    }

    @Override
    public Votes onRestart(Votes before, Context<String> context) {
      return new Votes(before.voted && !bug, before.votes);
    }

    @Override
    public Votes onRequest(Votes state, Context<String> context) {
      context.fail();
      return state;
    }

    @Override
    public Votes onTimer(Votes state, String timer, Context<String> context) {
      if (state.voted) {
        return state;
      }
      context.broadcast("ASK");
      return new Votes(true, 1);
    }

    @Override
    public Votes onMessage(Votes state, Received<String> received, Context<String> context) {
      if (received.message().equals("VOTE")) {
        return new Votes(state.voted, state.votes + 1);
      }
      if (!state.voted) {
        context.send(received.from(), "VOTE");
      }
      return new Votes(true, state.votes);
    }
  }

  @Test
  void aForgottenVoteElectsTwoLeaders() {
    Limits bounds =
        smallBudget()
            .invariant(
                "one leader",
                Election.Votes.class,
                all ->
                    all.states().stream().filter(one -> 2 * one.votes > all.states().size()).count()
                        < 2);
    test(new Election(true)).faults("restart").explore(bounds).assertViolates("one leader");
    test(new Election(false)).faults("restart").explore(bounds).assertHolds();
  }

  /**
   * P0 tells both others of its request, and P1 passes that on. P2 then serves its client only once
   * P0's own word has come.
   */
  private record AtomicBroadcastLock() implements Protocol<AtomicBroadcastLock.State, String> {
    record State(Set<Integer> heard, boolean waiting) {}

    @Override
    public Traits traits() {
      return Traits.lock().judgedFor("progress");
    }

    @Override
    public State initial(Context<String> context) {
      return new State(Set.of(), false);
    }

    @Override
    public State onRequest(State state, Context<String> context) {
      if (context.self() == 0) {
        context.broadcast("NEWS");
      }
      return serve(state.heard, true, context);
    }

    @Override
    public State onMessage(State state, Received<String> received, Context<String> context) {
      if (context.self() == 1) {
        context.send(2, "NEWS");
      }
      return serve(
          state.heard.contains(0) ? state.heard : Set.of(received.from()), state.waiting, context);
    }

    private static State serve(Set<Integer> heard, boolean waiting, Context<String> context) {
      boolean behind = heard.contains(1);
      if (waiting && !behind) {
        context.grant();
      }
      return new State(heard, waiting && behind);
    }
  }

  @Test
  void aCrashLosesWhatItsProcessHadSent() {
    test(new AtomicBroadcastLock()).explore(firstScope()).assertHolds();
    test(new AtomicBroadcastLock())
        .faults("crash")
        .explore(firstScope())
        .assertViolates("progress");
  }

  /** Counts the beats of a timer. Each request makes many states, and they multiply. */
  private record WideRequests() implements Protocol<List<Integer>, String> {
    @Override
    public Traits traits() {
      return Traits.globalClock().withoutClock().asynchronous().judgedFor();
    }

    @Override
    public List<Integer> initial(Context<String> context) {
      return onTimer(List.of(-1, 0), "beat", context);
    }

    @Override
    public List<Integer> onTimer(List<Integer> state, String timer, Context<String> context) {
      context.setTimer(timer, Duration.ofSeconds(1));
      return List.of(state.get(0) + 1, state.get(1));
    }

    @Override
    public List<Integer> onRequest(List<Integer> state, Context<String> context) {
      context.answer(0);
      return List.of(state.get(0), context.random(40));
    }

    @Override
    public List<Integer> onMessage(
        List<Integer> state, Received<String> received, Context<String> context) {
      return state;
    }
  }

  @Test
  void earlyTimersAreWidenedAlthoughTheFirstScopeIsGivenUp() {
    Limits bounds =
        new Limits(4_000_000)
            .brief()
            .invariant("few beats", List.class, all -> !all.states().get(0).get(0).equals(3));

    test(new WideRequests()).nodes(4).requests(1).explore(bounds).assertViolates("few beats");
  }

  @Test
  void aScopeThatIsGivenUpStandsInTheVerdict() {
    Limits always =
        new Limits(2_000_000)
            .with(Bound.EARLY_TIMERS, 0)
            .invariant("true", Object.class, all -> true);
    TestSearch search = test(new WideRequests()).requests(1);

    assertThat(
            search.explore(always).assertHolds().result().answers().get("true").finding().reason())
        .isEqualTo("proved within the bounds: 3 processes, 1 request each; given up: 4 processes");
    assertThat(search.nodes(4).explore(always.brief()).whyUnknown("true"))
        .startsWith("given up for 4 processes, 1 request each: ")
        .contains("; proved only for 4 processes, 1 request each, at most ");
  }
}
