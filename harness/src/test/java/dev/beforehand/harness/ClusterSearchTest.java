package dev.beforehand.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.cli.ClusterCommandLine;
import dev.beforehand.harness.cli.Main;
import dev.beforehand.harness.explore.Snapshot;
import dev.beforehand.harness.search.Cluster;
import dev.beforehand.harness.search.ProtocolSearch;
import dev.beforehand.harness.search.RangeResult;
import dev.beforehand.harness.search.RangeSearch;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.ProcessState.Phase;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.locks.LamportMutex;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A search on a cluster, here one in this JVM, against its twin: the same on one machine. */
class ClusterSearchTest {

  static final class AllWait implements Predicate<Snapshot<Object>> {
    @Override
    public boolean test(Snapshot<Object> all) {
      return all.count(Phase.WAITING) == all.phases().size();
    }
  }

  /** Gives for each seed the finding that a function has for it. */
  private record BySeed(LongFunction<Finding> finding) implements Property {
    @Override
    public String name() {
      return "by-seed";
    }

    @Override
    public String description() {
      return "whatever the test says";
    }

    @Override
    public Finding check(Analysis analysis) {
      return finding.apply((Long) analysis.history().header().about().get("seed"));
    }
  }

  /** Searches ranges of two batches, whose results travel as JSON. */
  private static Cluster executor(ProtocolSearch search) {
    return (runs, batch, wantsMore) -> {
      for (long from = 0; from < runs; from += 2L * batch) {
        RangeResult result =
            RangeSearch.search(search, from, Math.min(runs, from + 2L * batch), batch);
        if (!wantsMore.test(RangeResult.fromJson(result.toJson()))) {
          return;
        }
      }
    };
  }

  private static Report run(Experiment driver, Experiment executor) {
    ClusterAdapter.searchOn(executor(ClusterAdapter.searchOf(executor)), driver);
    return driver.run();
  }

  private static Report assertSameAsOneMachine(Supplier<Experiment> experiment) {
    Report report = run(experiment.get(), experiment.get());
    Report twin = experiment.get().threads(3).run();
    assertThat(report.toString()).isEqualTo(twin.toString());
    assertThat(report.outcome().coverage()).isEqualTo(twin.outcome().coverage());
    return report;
  }

  private static Experiment lamport() {
    return Beforehand.test("lamport").runs(200).reportTo(null);
  }

  private static <S, M> Experiment onRelease(Protocol<S, M> sound, Runnable action) {
    Protocol<S, M> altered =
        new Altered<>(sound) {
          @Override
          public S onRelease(S state, Context<M> context) {
            action.run();
            return super.onRelease(state, context);
          }
        };
    return Beforehand.test(altered).runs(200).reportTo(null).handlerLimit(Duration.ofMillis(300));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "run --protocol lamport --faults delay --runs 200 --json",
        "run --protocol lamport --faults delay --runs 200 --seed 9 --shard 2/2",
        "run --protocol lamport --faults reorder --properties exclusion --no-shrink --json",
        "run --protocol lease --faults pause,restart --runs 160 --no-shrink",
        "run --protocol lamport --runs 160 --reachable dev.beforehand.harness.ClusterSearchTest$AllWait",
        "matrix --protocol lamport,ricart-agrawala --faults none,crash --runs 30 --no-shrink --json"
      })
  void aCommandPrintsWhatItDoesOnOneMachine(String command) {
    String[] args = (command + " --no-report").split(" ", -1);
    StringWriter expected = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.run(args, new PrintWriter(expected), new PrintWriter(err));

    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ClusterCommandLine line = new ClusterCommandLine(List.of(args), List.of());
    assertThat(line.run(search -> executor(line.search(search)), out, new PrintWriter(err)))
        .isEqualTo(status);
    assertThat(err.toString()).isEmpty();
    assertThat(out.toString(UTF_8)).isNotEmpty().isEqualTo(expected.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "run --protocol lamport --runtime tcp, the runtime tcp is not for a cluster",
    "matrix --runtime=docker, the runtime docker is not for a cluster",
    "run --exec ./node, --exec is not for a cluster",
    "matrix --exhaustive, --exhaustive is not for a cluster",
    "run --protocol lamport --classpath=a.jar, with --jars"
  })
  void whatNoClusterCanDoIsRefused(String command, String message) {
    StringWriter err = new StringWriter();
    int status =
        new ClusterCommandLine(List.of((command + " --no-report").split(" ", -1)), List.of())
            .run(
                search -> (runs, batch, wantsMore) -> {},
                new ByteArrayOutputStream(),
                new PrintWriter(err));
    assertThat(status).isEqualTo(2);
    assertThat(err.toString()).contains(message);
  }

  @Test
  void theFirstDoubtIsTheOneThatIsShown() {
    Property doubtful =
        new BySeed(seed -> seed % 90 == 0 ? Finding.unknown("at " + seed) : Finding.holds());
    Report report = assertSameAsOneMachine(() -> lamport().property(doubtful));
    assertThat(report.findings().get("by-seed").reason()).isEqualTo("at 90");
  }

  @Test
  void aHandlerThatThrowsIsTheProtocolsFault() {
    Runnable fail =
        () -> {
          throw new IllegalStateException("planted");
        };
    assertSameAsOneMachine(() -> onRelease(new LamportMutex(), fail))
        .assertViolates(Checker.HANDLERS);
  }

  @Test
  void aHandlerThatNeverReturnsIsTheProtocolsFault() {
    CountDownLatch end = new CountDownLatch(1);
    Runnable hang =
        () -> {
          try {
            end.await();
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        };
    assertSameAsOneMachine(() -> onRelease(new LamportMutex(), hang))
        .assertViolates(Checker.HANDLERS);
  }

  @Test
  void whatAPropertyThrowsIsThrownOnTheDriver() {
    Property broken =
        new BySeed(
            seed -> {
              throw new InputException("planted");
            });
    assertThatThrownBy(() -> run(lamport().property(broken), lamport().property(broken)))
        .isInstanceOf(InputException.class)
        .hasMessage("planted");
  }

  @Test
  void aViolationThatTheDriverCannotRepeatLeavesNothingHolding() {
    Report report =
        run(lamport().properties("exclusion"), lamport().properties("exclusion").faults("reorder"));
    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.findings().get("exclusion").reason())
        .contains("violated exclusion on an executor");
  }

  @Test
  void anErrorOnAnExecutorAloneLeavesNothingHolding() {
    Property broken =
        new BySeed(
            seed -> {
              throw new NoClassDefFoundError("planted");
            });
    Report report = run(lamport(), lamport().property(broken));
    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.findings().get("exclusion").reason()).contains("planted");
  }

  @Test
  void aRangeThatTheClusterGivesUpLeavesNothingHolding() {
    Experiment driver = lamport();
    Cluster sound = executor(ClusterAdapter.searchOf(lamport()));
    ClusterAdapter.searchOn(
        (runs, batch, wantsMore) -> {
          sound.search(batch, batch, wantsMore);
          throw new Cluster.RangeFailedException("lost", new Exception());
        },
        driver);
    assertThat(driver.run().findings().values())
        .isNotEmpty()
        .allMatch(finding -> finding.verdict() == Verdict.UNKNOWN);
  }
}
