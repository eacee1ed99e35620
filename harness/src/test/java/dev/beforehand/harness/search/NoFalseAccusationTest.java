package dev.beforehand.harness.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Correct protocols whose runs look much like those of wrong ones. */
class NoFalseAccusationTest {
  /**
   * Each of two processes has a permit, which is at hand for one millisecond in ten, as on a ring.
   */
  static final class RarePermits implements Protocol<Integer, String> {
    @Override
    public Traits traits() {
      return Traits.of(Workloads.lock().withPermits(2)).withoutClock();
    }

    @Override
    public Integer initial(Context<String> context) {
      return 0;
    }

    @Override
    public Integer onMessage(Integer state, Received<String> received, Context<String> context) {
      return state;
    }

    @Override
    public Integer onRequest(Integer state, Context<String> context) {
      if (context.now() / 1_000_000 % 10 == 0) {
        context.grant();
      } else {
        context.fail();
      }
      return state;
    }
  }

  /** P0 takes the lock from a silent holder, and leaves it to the tokens to fence that one off. */
  static final class RevokingServer implements Protocol<RevokingServer.State, Integer> {
    private static final int ASK = 0;

    /** A positive message grants that token, and a negative one gives it back. */
    record State(int token, int held, List<Integer> queue) {}

    @Override
    public Traits traits() {
      return Traits.lock().withoutClock().judgedFor("fencing");
    }

    @Override
    public State initial(Context<Integer> context) {
      return new State(0, 0, List.of());
    }

    @Override
    public State onRequest(State state, Context<Integer> context) {
      context.send(0, ASK);
      return state;
    }

    @Override
    public State onRelease(State state, Context<Integer> context) {
      context.send(0, -state.held);
      return new State(state.token, 0, state.queue);
    }

    @Override
    public State onMessage(State state, Received<Integer> received, Context<Integer> context) {
      int message = received.message();
      if (message > 0) {
        context.grant(message);
        return new State(state.token, message, state.queue);
      }
      if (message == ASK) {
        List<Integer> queue =
            Stream.concat(state.queue.stream(), Stream.of(received.from())).toList();
        return queue.size() == 1
            ? grantFirst(state, queue, context)
            : new State(state.token, state.held, queue);
      }
      return -message == state.token && !state.queue.isEmpty() ? moveOn(state, context) : state;
    }

    @Override
    public State onTimer(State state, String timer, Context<Integer> context) {
      return moveOn(state, context);
    }

    private static State moveOn(State state, Context<Integer> context) {
      return grantFirst(state, state.queue.stream().skip(1).toList(), context);
    }

    private static State grantFirst(State state, List<Integer> queue, Context<Integer> context) {
      if (queue.isEmpty()) {
        context.cancelTimer("revoke");
        return new State(state.token, state.held, queue);
      }
      context.send(queue.get(0), state.token + 1);
      context.setTimer("revoke", Duration.ofMillis(100));
      return new State(state.token + 1, state.held, queue);
    }
  }

  @Test
  void aPermitThatIsSeldomAtHandIsNotLost() {
    Beforehand.test(new RarePermits())
        .nodes(2)
        .properties("progress")
        .requests(1)
        .runs(1500)
        .shrink(false)
        .reportTo(null)
        .assertHolds();
  }

  private static Experiment revoking() {
    return Beforehand.test(new RevokingServer()).shrink(false).reportTo(null);
  }

  @Test
  void aGrantThatATimerHasRevokedMayArriveLate() {
    revoking().faults("delay", "pause").runs(200).assertHolds();
  }

  @Test
  void theModelCheckerExcusesARevokedGrantToo() {
    revoking()
        .faults("delay")
        .nodes(2)
        .requests(1)
        .explore(new Exploration().budget(0))
        .assertHolds();
  }

  @Test
  void aSearchWithOnlyALimitOfTimeLeavesTimeToExplore() {
    Duration limit = Duration.ofMinutes(10);
    assertThat(new SeedRange(1, null, limit).within(limit).maxTime()).isEqualTo(limit.dividedBy(2));
    assertThat(new SeedRange(1, 3000L, null).within(limit).maxTime()).isEqualTo(limit);
  }

  @Test
  void aHeadingNamesNoSeedThatTheTimeMayNotReach() {
    Experiment lamport = Beforehand.test("lamport").runs(1000).maxTime(Duration.ofNanos(1));
    assertThat(lamport.search().conditions().setup()).endsWith("up to 1,000 runs from seed 1");
  }
}
