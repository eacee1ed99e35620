package dev.beforehand.harness.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.Outcome;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.reports.index.TestMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

class SeedSearchTest {
  private static final PropertySelection LOCK =
      PropertySelection.of(List.of(Checker.PROGRESS)).withOptional(Checker.FENCING);

  private final List<Long> tried = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();

  /** One process holds a lock twice, with these tokens or with none. */
  private static History holds(Long first, Long second) {
    HistoryBuilder history = History.builder();
    for (Long token : new Long[] {first, second}) {
      history.add(Event.of("P0", EventType.INVOKE).f(Event.ACQUIRE).build());
      history.add(Event.of("P0", EventType.OK).f(Event.ACQUIRE).token(token).build());
      history.add(Event.of("P0", EventType.INVOKE).f(Event.RELEASE).build());
      history.add(Event.of("P0", EventType.OK).f(Event.RELEASE).build());
    }
    return history.end(Ending.SETTLED).build();
  }

  /** Searches the seeds from 1 to 4. */
  private Outcome search(
      PropertySelection selection, List<Property> wanted, LongFunction<History> histories) {
    VerdictAccumulator verdicts = new VerdictAccumulator(selection);
    verdicts.stopOnceViolated(wanted);
    new SeedSearch(verdicts, new SeedRange(1, 4L, null)) {
      @Override
      protected JudgedRun runSeed(long index, long seed) {
        tried.add(seed);
        threads.add(Thread.currentThread());
        return selection.judge(new Run(histories.apply(seed), null, null), seed);
      }
    }.run(done -> {});
    return verdicts.outcome(
        new Outcome.Conditions("a", "a", "none", "b", TestMethod.SEARCH), Set.of());
  }

  @Test
  void aPropertyThatAppliesToNoRunIsLeftOut() {
    Outcome outcome = search(LOCK, List.of(), seed -> holds(null, null));
    assertThat(outcome.findings()).containsOnlyKeys("progress");
    assertThat(outcome.verdict()).isEqualTo(Verdict.HOLDS);
    assertThat(tried).containsExactly(1L, 2L, 3L, 4L);
    assertThat(threads).containsOnly(Thread.currentThread());
  }

  @Test
  void aPropertyThatAppliesOnlyToALaterRunIsJudgedThereAndInItsSavedHistory() {
    Outcome outcome =
        search(LOCK, List.of(), seed -> seed == 3 ? holds(2L, 1L) : holds(null, null));
    assertThat(outcome.failure("fencing").orElseThrow().seed()).isEqualTo(3);
    assertThat(outcome.history().orElseThrow().header().properties())
        .containsExactly("progress", "fencing");
    assertThat(tried).as("progress has not failed").hasSize(4);
  }

  @Test
  void aPropertyThatWasAskedForIsUnknownWhereItDoesNotApply() {
    Outcome outcome =
        search(LOCK.with(List.of(Checker.FENCING)), List.of(), seed -> holds(null, null));
    assertThat(outcome.findings().get("fencing").verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @Test
  void theSearchStopsOnceWhatIsWantedHasFailed() {
    List<Property> wanted = List.of(Checker.FENCING);
    search(LOCK.with(wanted), wanted, seed -> holds(1L, seed == 2 ? 1L : 2L));
    assertThat(tried).containsExactly(1L, 2L);
  }

  @Test
  void aTestWithOnlyOptionalPropertiesMakesItsRuns() {
    PropertySelection optional = PropertySelection.of(List.of()).withOptional(Checker.FENCING);
    assertThat(search(optional, List.of(), seed -> holds(1L, 2L)).verdict())
        .isEqualTo(Verdict.HOLDS);
    assertThat(tried).hasSize(4);
  }
}
