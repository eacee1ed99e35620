package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Parameters;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is judged unasked, and what a verdict says of the search behind it. */
class EarnedVerdictTest {
  @TempDir Path out;

  /** A central lock with the default properties, whose tokens are "none", "rising" or "same". */
  static final class TokenLock implements Protocol<TokenLock.State, TokenLock.Message> {
    sealed interface Message {}

    enum Word implements Message {
      REQUEST,
      RELEASE,
      NEVER_USED
    }

    record Turn(long token) implements Message {}

    record State(List<Integer> queue, long turns) {}

    private final String tokens;

    TokenLock(Parameters parameters) {
      tokens = parameters.text("tokens", "none");
    }

    @Override
    public State initial(Context<Message> context) {
      return new State(List.of(), 0);
    }

    @Override
    public State onRequest(State state, Context<Message> context) {
      context.send(0, Word.REQUEST);
      return state;
    }

    @Override
    public State onRelease(State state, Context<Message> context) {
      context.setTimer("idle-" + context.self(), Duration.ofMillis(70));
      context.cancelTimer("idle-" + context.self());
      context.send(0, Word.RELEASE);
      return state;
    }

    @Override
    public State onMessage(State state, Received<Message> received, Context<Message> context) {
      if (received.message() instanceof Turn turn) {
        switch (tokens) {
          case "none" -> context.grant();
          case "same" -> context.grant(7);
          default -> context.grant(turn.token());
        }
        return state;
      }
      List<Integer> queue = new ArrayList<>(state.queue());
      boolean released = received.message() == Word.RELEASE;
      if (released) {
        queue.remove(0);
      } else {
        queue.add(received.from());
      }
      if (released ? !queue.isEmpty() : queue.size() == 1) {
        context.send(queue.get(0), new Turn(state.turns()));
      }
      return new State(List.copyOf(queue), state.turns() + 1);
    }
  }

  private Experiment lock(String tokens) {
    return Beforehand.test(TokenLock.class)
        .set("tokens", tokens)
        .nodes(2)
        .requests(1)
        .runs(30)
        .reportTo(out);
  }

  @Test
  void aLockIsJudgedForFencingJustIfItGivesTokens() {
    for (Function<Experiment, Report> how :
        List.<Function<Experiment, Report>>of(
            Experiment::run, lock -> lock.explore(new Exploration().budget(0)))) {
      assertThat(how.apply(lock("none")).assertHolds().findings()).doesNotContainKey("fencing");
      how.apply(lock("rising")).assertHolds().assertHolds("fencing");
      Report same = how.apply(lock("same")).assertViolates("fencing");
      lock("same").replay(same.files().get(0).replay()).assertViolates("fencing");
      assertThat(Cli.run("check", same.files().get(0).history(), "--no-report").status())
          .isEqualTo(1);
      how.apply(lock("same").properties("exclusion")).assertHolds();
    }
    assertThat(lock("rising").search().history().orElseThrow().header().properties())
        .contains("fencing");
  }

  @Test
  void holdsSaysWhatWasReachedAndWhatWasNot() {
    Object[] run = {
      "run",
      "--protocol",
      TokenLock.class.getName(),
      "--faults",
      "pause",
      "--runs",
      30,
      "--no-report"
    };
    assertThat(Cli.run(run).out())
        .containsPattern(
            "Reached: contention in \\d+ of 30 runs; pause up to .*s; longest timer 70 ms")
        .contains("Not reached: timer idle-# never fired; message NEVER_USED never sent");
    JsonNode coverage =
        Cli.run(Stream.concat(Stream.of(run), Stream.of("--json")).toArray())
            .json()
            .get("coverage");
    assertThat(coverage.get("longestTimerNanos").asLong()).isEqualTo(70_000_000);
    assertThat(coverage.at("/faults/pause/longestNanos").asLong()).isPositive();
    assertThat(coverage.at("/messages/TURN")).isEqualTo(coverage.get("grants"));
    assertThat(coverage.get("unsentMessages"))
        .extracting(JsonNode::asText)
        .containsExactly("NEVER_USED");
  }

  @Test
  void exclusionIsNotShownWithoutContention() {
    Set<Long> seen = new HashSet<>();
    for (long seed = 1; seed <= 40; seed++) {
      Report one =
          lock("none").seed(seed).runs(1).reportTo(null).run().assertHolds("progress", "handlers");
      long contended = one.outcome().coverage().contendedRuns();
      assertThat(one.verdict("exclusion"))
          .isEqualTo(contended == 0 ? Verdict.UNKNOWN : Verdict.HOLDS);
      seen.add(contended);
    }
    assertThat(seen).containsExactlyInAnyOrder(0L, 1L);
  }

  /** A property that cannot decide the run of seed 5. */
  private record Undecided(Finding atSeed5) implements Property {
    @Override
    public String name() {
      return "own";
    }

    @Override
    public Finding check(Analysis analysis) {
      return Long.valueOf(5).equals(analysis.history().header().about().get("seed"))
          ? atSeed5
          : Finding.holds();
    }
  }

  @Test
  void oneUndecidedRunOutweighsThoseThatHoldAndIsTheOneShown() {
    Report doubted =
        lock("none").property(new Undecided(Finding.unknown("too hard"))).alwaysReport(true).run();
    assertThat(doubted.verdict("own")).isEqualTo(Verdict.UNKNOWN);
    assertThat(doubted.outcome().history().orElseThrow().header().about())
        .containsEntry("seed", 5L);
    Report held =
        lock("none").property(new Undecided(Finding.untested("nothing here"))).assertHolds();
    assertThat(held.findings().get("own").reason())
        .isEqualTo("no violation in 30 runs, of which 29 put it to the test");
  }
}
