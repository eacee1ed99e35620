package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.explore.Snapshot;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.ProcessState.Phase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateConditionTest {
  @TempDir Path out;

  static final class OneWaiter implements Predicate<Snapshot<Object>> {
    @Override
    public boolean test(Snapshot<Object> all) {
      return all.count(Phase.WAITING) <= 1;
    }
  }

  static final class AllWait implements Predicate<Snapshot<Object>> {
    @Override
    public boolean test(Snapshot<Object> all) {
      return all.count(Phase.WAITING) == all.phases().size();
    }
  }

  static final class TwoHold implements Predicate<Snapshot<Object>> {
    @Override
    public boolean test(Snapshot<Object> all) {
      return all.count(Phase.HOLDING) == 2;
    }
  }

  private Experiment lamport() {
    return Beforehand.test("lamport").runs(30).reportTo(out);
  }

  @ParameterizedTest
  @ValueSource(strings = {"run --runs 30", "matrix --runs 30", "explore --budget 0"})
  void eachCommandJudgesThemAndTheFailureReplays(String command) {
    List<Object> words = new ArrayList<>(List.of(command.split(" ", -1)));
    words.addAll(
        List.of(
            "--protocol",
            "ricart-agrawala",
            "--faults",
            "none",
            "--nodes",
            2,
            "--requests",
            1,
            "--json",
            "--out",
            out));
    words.addAll(
        List.of(
            "--invariant",
            OneWaiter.class.getName(),
            "--reachable",
            AllWait.class.getName(),
            "--reachable",
            TwoHold.class.getName()));
    JsonNode json = Cli.run(words.toArray()).json();
    assertThat(json.at("/properties/OneWaiter").asText()).isEqualTo("violated");
    assertThat(json.at("/properties/AllWait").asText()).isEqualTo("holds");
    assertThat(json.at("/properties/TwoHold").asText()).isEqualTo("unknown");
    assertThat(json.at("/violations/0/events").asInt())
        .as("two calls, each with its broadcast")
        .isEqualTo(4);

    JsonNode again = Cli.run("replay", json.get("replay").asText(), "--json", "--no-report").json();
    assertThat(again.at("/violations/0/summary")).isEqualTo(json.at("/violations/0/summary"));
    assertThat(
            Cli.run("check", json.at("/violations/0/history").asText(), "--json", "--no-report")
                .json()
                .at("/properties/OneWaiter")
                .asText())
        .isEqualTo("unknown");
  }

  @Test
  void aLambdaIsJudgedInAReplayOnlyIfItIsGivenAgain() {
    Predicate<Snapshot<Object>> lastNeverHolds = all -> all.phases().get(2) != Phase.HOLDING;
    Report report = lamport().invariant("shy", Object.class, lastNeverHolds).assertViolates("shy");
    assertThat(report.files().get(0).failure().history().processes()).hasSize(3);
    Path file = report.files().get(0).replay();
    lamport().invariant("shy", Object.class, lastNeverHolds).replay(file).assertViolates("shy");
    assertThat(lamport().replay(file).findings().get("shy").reason()).contains("give it again");
  }

  @Test
  void theFirstStateIsJudgedToo() {
    assertThat(
            lamport()
                .invariant("free", Object.class, all -> all.count(Phase.HOLDING) == 0)
                .assertViolates("free")
                .toString())
        .contains("is false at the start");
  }

  @Test
  void aRunWithoutStatesNeverHolds() {
    History history = lamport().search().history().orElseThrow();
    StateCondition always =
        new StateCondition("always", StateCondition.Kind.INVARIANT, all -> true, null);
    Finding finding =
        JudgedRun.of(new Run(history, null, null), List.of(always), null)
            .result()
            .findings()
            .get("always");
    assertThat(finding.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(finding.reason()).contains("only the simulator and the model checker");
    lamport().invariant("always", Object.class, all -> true).assertHolds();
  }

  @Test
  void mistakesAreTheUsers() {
    assertThatThrownBy(() -> lamport().invariant("typed", String.class, all -> true).run())
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the invariant 'typed' threw");
    assertThatThrownBy(() -> lamport().invariant("Exclusion", Object.class, all -> true).run())
        .hasMessageContaining("is taken");
    // A new built-in property must not break the tests that already use its name.
    Experiment namesake = lamport().invariant("monotonic", Object.class, all -> false);
    Report failed = namesake.assertViolates("monotonic");
    namesake
        .replay(failed.outcome().failures().get(0).replayFile().get())
        .assertViolates("monotonic");
    assertThatThrownBy(
            () ->
                lamport()
                    .invariant("a", Object.class, all -> true)
                    .reachable("a", Object.class, all -> true))
        .hasMessageContaining("is taken");
  }
}
