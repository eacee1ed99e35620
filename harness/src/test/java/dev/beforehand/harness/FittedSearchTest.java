package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One small bug for each thing that the search must reach. The planted bugs' benchmark has more.
 */
class FittedSearchTest {
  @TempDir Path out;

  private enum Flaw {
    NONE,
    GIVES_NO_LEASE,
    IGNORES_A_RELEASE,
    COUNTS_FROM_ARRIVAL,
    THROWS_AN_HOUR_LATER
  }

  /** P0 lends the lock to one client at a time, and refuses the rest. Its state is the holder. */
  private record TryLock(Flaw flaw) implements Protocol<Integer, TryLock.Word> {
    private static final Duration LEASE = Duration.ofMinutes(1);
    private static final int FREE = -1;

    enum Word {
      REQUEST,
      GRANT,
      REFUSE,
      RELEASE
    }

    @Override
    public Traits traits() {
      return Traits.lock().timed().withoutClock().judgedFor("exclusion", "progress");
    }

    @Override
    public Integer initial(Context<Word> context) {
      return FREE;
    }

    @Override
    public Integer onRequest(Integer holder, Context<Word> context) {
      context.send(0, Word.REQUEST);
      return holder;
    }

    @Override
    public Integer onRelease(Integer holder, Context<Word> context) {
      context.send(0, Word.RELEASE);
      if (flaw == Flaw.THROWS_AN_HOUR_LATER) {
        context.setTimer("clean-up", Duration.ofHours(1));
      }
      return holder;
    }

    @Override
    public Integer onTimer(Integer holder, String timer, Context<Word> context) {
      if (flaw == Flaw.THROWS_AN_HOUR_LATER) {
        throw new IllegalStateException("nothing to clean up");
      }
      return FREE;
    }

    @Override
    public Integer onMessage(Integer holder, Received<Word> received, Context<Word> context) {
      int from = received.from();
      switch (received.message()) {
        case REQUEST -> {
          context.send(from, holder == FREE ? Word.GRANT : Word.REFUSE);
          if (holder == FREE && flaw == Flaw.COUNTS_FROM_ARRIVAL) {
            context.setTimer("expiry", LEASE.plusMillis(10));
          }
          return holder == FREE ? from : holder;
        }
        case RELEASE -> {
          return holder != from || (flaw == Flaw.IGNORES_A_RELEASE && from == 1) ? holder : FREE;
        }
        case GRANT -> {
          if (flaw == Flaw.GIVES_NO_LEASE) {
            context.grant();
          } else {
            context.grant(0, LEASE);
          }
        }
        case REFUSE -> context.fail();
      }
      return holder;
    }
  }

  /** P0 tells all of each request, and P1 passes the news on. P2 then waits for P0's own word. */
  private static final class Relay implements Protocol<Relay.State, String> {
    record State(int missing, boolean waiting) {}

    @Override
    public Traits traits() {
      return Traits.lock().withoutClock().judgedFor("progress");
    }

    @Override
    public State initial(Context<String> context) {
      return new State(0, false);
    }

    @Override
    public State onRequest(State state, Context<String> context) {
      if (context.self() == 0) {
        context.broadcast("NEWS");
      }
      return serve(state.missing, true, context);
    }

    @Override
    public State onMessage(State state, Received<String> received, Context<String> context) {
      if (context.self() == 1) {
        context.send(2, "NEWS");
      }
      return serve(state.missing + (received.from() == 0 ? -1 : 1), state.waiting, context);
    }

    private static State serve(int missing, boolean waiting, Context<String> context) {
      if (waiting && missing <= 0) {
        context.grant();
      }
      return new State(missing, waiting && missing > 0);
    }
  }

  private Experiment tryLock(Flaw flaw) {
    return Beforehand.test(new TryLock(flaw)).reportTo(out);
  }

  private static void assertFoundAndReplayed(Experiment experiment, String property, String words) {
    Report.FailureFiles files = experiment.assertViolates(property).files().get(0);
    assertThat(files.failure().violation().summary()).contains(words);
    experiment.replay(files.replay()).assertViolates(property);
  }

  @Test
  void aLockThatRefusesEveryoneLosesProgressAndABusyOneDoesNot() {
    assertFoundAndReplayed(tryLock(Flaw.IGNORES_A_RELEASE), "progress", "refuses everyone");
    tryLock(Flaw.NONE).faults("delay", "pause", "partition").runs(200).assertHolds();
  }

  @Test
  void aTryLockIsBlamedForAHolderThatCrashedOnlyIfItGaveALease() {
    List<Fault> crash = List.of(Fault.crash(Duration.ofMillis(10), 1));
    tryLock(Flaw.GIVES_NO_LEASE).plan(crash).runs(100).assertNotViolated("progress");
    assertFoundAndReplayed(
        tryLock(Flaw.NONE).plan(crash).runs(100), "progress", "refuses everyone");
  }

  @Test
  void aRequestComesAtTheEndOfALongHold() {
    assertFoundAndReplayed(
        tryLock(Flaw.COUNTS_FROM_ARRIVAL).faults("delay"), "exclusion", "still held");
    tryLock(Flaw.COUNTS_FROM_ARRIVAL).runs(200).assertHolds();
  }

  @Test
  void timersFireLongAfterTheWorkload() {
    assertFoundAndReplayed(tryLock(Flaw.THROWS_AN_HOUR_LATER), "handlers", "nothing to clean up");
  }

  @Test
  void aCrashLosesPartOfABroadcast() {
    Experiment relay = Beforehand.test(Relay.class).reportTo(out);
    relay.faults("delay").runs(100).assertHolds();
    assertFoundAndReplayed(
        relay.faults("crash").runs(Experiment.DEFAULT_RUNS), "progress", "P2 waits for ever");
  }

  @Test
  void aPauseOutlastsALongLeaseWithAnyNumberOfThreads() {
    List<Long> seeds = new ArrayList<>();
    for (int threads : List.of(1, 3)) {
      Outcome outcome =
          Beforehand.test("lease")
              .set("lease", Duration.ofSeconds(10))
              .set("retry", Duration.ofSeconds(2))
              .faults("pause")
              .properties("exclusion")
              .threads(threads)
              .shrink(false)
              .search();
      assertThat(outcome.verdict()).isEqualTo(Verdict.VIOLATED);
      seeds.add(outcome.failures().get(0).seed());
    }
    assertThat(seeds).containsOnly(seeds.get(0));
  }

  @Test
  void requestsThatCannotFitInMemoryAreRefused() {
    assertThatThrownBy(() -> Beforehand.test("lamport").nodes(20).requests(10_000_000).search())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("do not fit in Java's heap");
  }
}
