package dev.beforehand.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.FindingBuilder;
import dev.beforehand.checker.Operation;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.checker.Witness;
import dev.beforehand.faults.Fault;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Stamp;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Context;
import dev.beforehand.impl.Protocol;
import dev.beforehand.impl.Received;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.reports.story.SearchCoverage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExperimentTest {
  @TempDir Path out;

  private Experiment lamport() {
    return Beforehand.test(LamportMutex.class).runs(200).reportTo(out);
  }

  @Test
  void aFailureTellsTheStoryAndWhereToGoOn() {
    assertThatThrownBy(() -> lamport().faults("crash").assertHolds())
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "waits for ever",
            "Report: " + out.resolve("lamport-crash-progress.html"),
            "replay " + out.resolve("lamport-crash-progress.json"));
  }

  @Test
  void expectingAViolationFailsWhenThereIsNone() {
    assertThatThrownBy(() -> lamport().assertViolates("exclusion"))
        .hasMessageContainingAll("Expected a violation of exclusion", "no violation in 200 runs");
  }

  @Test
  void aFaultThatNeverTookEffectProvesNothing() {
    Experiment tooLate = lamport().plan(List.of(Fault.crash(Duration.ofHours(1), 0)));
    assertThat(tooLate.search().verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThatThrownBy(tooLate::assertHolds)
        .hasMessageContaining("the fault crash never put it to the test");
  }

  @Test
  void theOutcomeIsTheSameForAnyNumberOfThreads() {
    List<Object> outcomes = new ArrayList<>();
    for (int threads : List.of(1, 2, 7)) {
      for (String fault : List.of("loss", "restart")) {
        Outcome outcome = lamport().faults(fault).runs(700).threads(threads).search();
        List<String> histories =
            outcome.failures().stream()
                .map(any -> JsonHistoryWriter.toString(any.history()))
                .toList();
        outcomes.add(List.of(outcome.findings(), outcome.coverage(), histories));
      }
    }
    assertThat(outcomes.stream().distinct()).hasSize(2);
  }

  @Test
  void shardsShareTheSeedsOutExactly() {
    SearchCoverage sum = SearchCoverage.NOTHING;
    for (int index = 1; index <= 3; index++) {
      sum = sum.plus(lamport().faults("pause").shard(new Shard(index, 3)).search().coverage());
    }
    assertThat(sum).isEqualTo(lamport().faults("pause").search().coverage());
  }

  /** False of any lock, so that the search has something to find. */
  static final class OnlyP0 implements Property {
    @Override
    public String name() {
      return "only-p0";
    }

    @Override
    public Finding check(Analysis analysis) {
      FindingBuilder tally = new FindingBuilder();
      for (Operation call : analysis.operations()) {
        if (call.isOk() && !analysis.history().processName(call.end()).equals("P0")) {
          tally.violation(
              () ->
                  new Violation(
                      name(), "another was served", new Witness.Events(List.of(call.end()))));
        }
      }
      return tally.build();
    }
  }

  @Test
  void aUsersPropertyIsSearchedShrunkAndReplayed() {
    Experiment experiment = lamport().property(new OnlyP0());
    Report.FailureFiles told = experiment.assertViolates("only-p0").files().get(0);
    assertThat(told.failure().history().size()).isLessThan(20);
    assertThat(told.failure().history().ending())
        .as("it may not be cut short")
        .isEqualTo(Ending.SETTLED);
    experiment.replay(told.replay()).assertViolates("only-p0");
  }

  @Test
  void aUsersSafetyPropertyIsCutAtItsViolation() {
    Property safety =
        new Property() {
          @Override
          public String name() {
            return "only-p0";
          }

          @Override
          public boolean isSafety() {
            return true;
          }

          @Override
          public Finding check(Analysis analysis) {
            return new OnlyP0().check(analysis);
          }
        };
    History history =
        lamport().property(safety).assertViolates("only-p0").outcome().history().orElseThrow();
    assertThat(history.ending()).isEqualTo(Ending.UNSETTLED);
    assertThat(history.type(history.size() - 1)).isEqualTo(EventType.OK);
  }

  @Test
  void assertionsCanNameTheirProperties() {
    Report report = lamport().faults("crash").runs(50).run();
    report.assertHolds("Exclusion", "order").assertNotViolated("exclusion", "fencing");
    assertThatThrownBy(() -> report.assertHolds("exclusion", "progress"))
        .isInstanceOf(AssertionError.class);
    assertThatThrownBy(() -> report.assertHolds("fencing"))
        .as("it was not judged")
        .isInstanceOf(AssertionError.class);
    lamport().faults("crash").runs(50).assertHolds("exclusion");
    assertThatThrownBy(() -> lamport().faults("crash").assertNotViolated())
        .isInstanceOf(AssertionError.class);
  }

  @Test
  void aMisspeltPropertyIsAnError() {
    Report report = lamport().runs(1).run();
    List<Runnable> uses =
        List.of(
            () -> report.verdict("exclusoin"),
            () -> report.assertHolds("exclusoin"),
            () -> report.assertNotViolated("exclusoin"),
            () -> report.assertViolates("exclusoin"),
            () -> lamport().assertHolds("exclusoin"),
            () -> assuming("crash", "exclusoin").run());
    for (Runnable use : uses) {
      assertThatThrownBy(use::run)
          .isInstanceOf(InputException.class)
          .hasMessageContaining("unknown property 'exclusoin'");
    }
    assertThatThrownBy(() -> assuming("crsh", "progress").run())
        .hasMessageContaining("unknown fault 'crsh'");
    assertThat(
            assuming(Traits.ALWAYS, "only-p0")
                .property(new OnlyP0())
                .run()
                .outcome()
                .failure("only-p0")
                .orElseThrow()
                .excuses())
        .containsExactly("all is well");
  }

  private Experiment assuming(String fault, String property) {
    return Beforehand.test(
            new Protocol<String, String>() {
              @Override
              public String initial(Context<String> context) {
                return "";
              }

              @Override
              public String onRequest(String state, Context<String> context) {
                context.grant();
                return state;
              }

              @Override
              public String onMessage(
                  String state, Received<String> received, Context<String> context) {
                return state;
              }

              @Override
              public Traits traits() {
                return Traits.lock().assumes("all is well", fault, property);
              }
            })
        .runs(5)
        .reportTo(null);
  }

  @Test
  void aUsersClockIsJudgedAndItsFixIsSeenByTheReplay() {
    Clock deaf =
        new Clock() {
          private final Clock lamport = new LamportClock();

          @Override
          public Stamp initial() {
            return lamport.initial();
          }

          @Override
          public Stamp tick(Stamp last, String process, long now) {
            return lamport.tick(last, process, now);
          }

          @Override
          public Stamp receive(Stamp last, Stamp carried, String process, long now) {
            return tick(last, process, now);
          }
        };
    Path replay = lamport().clock(deaf).assertViolates("clock-condition").files().get(0).replay();
    lamport().replay(replay).assertHolds();
  }

  @Test
  void aMisspeltParameterIsRefused() {
    assertThatThrownBy(() -> lamport().set("startfree", true).search())
        .isInstanceOf(InputException.class)
        .hasMessage("unknown parameter 'startfree'; choose from startFree");
  }
}
