package dev.beforehand.harness.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.NoteBoard;
import com.example.Notes;
import dev.beforehand.checker.CallEvent;
import dev.beforehand.checker.Monitor;
import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.exec.PythonNodes;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One workload of a user's own, with its property, final calls and messages, in each runtime. Those
 * of real processes are in {@code RealRuntimeContract}.
 */
class OwnWorkloadTest {

  private static final String PROPERTY = "all-counted";

  @TempDir Path out;

  private Experiment board() {
    return Beforehand.test(NoteBoard.class).reportTo(out).runs(30);
  }

  @ParameterizedTest
  @CsvSource({"false,delay", "false,partition", "false,pause", "true,loss", "true,partition"})
  void finalCallsWaitUntilTheSystemHasConverged(boolean gossips, String fault) {
    Report report = board().set("gossips", gossips).faults(fault).run();
    assertThat(report.findings()).containsOnlyKeys(PROPERTY, "progress");
    assertThat(report.verdict()).as(report.toString()).isEqualTo(Verdict.HOLDS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailureReplaysAndItsHistoryIsJudgedAgain(boolean gossips) {
    Report report = board().set("gossips", gossips).set("silent", 1).assertViolates(PROPERTY);
    Report.FailureFiles files = report.files().get(0);

    assertThat(Cli.run("replay", files.replay(), "--no-report").status()).isEqualTo(1);
    Cli check =
        Cli.run("check", files.history(), "--workload", Notes.class.getName(), "--no-report");
    assertThat(check.status()).isEqualTo(1);
    assertThat(check.out()).contains("a client counted");
    assertThat(Cli.run("check", files.history(), "--no-report").status()).isEqualTo(3);
  }

  /** Shrinking could otherwise reach a short run of any protocol by counting before a delivery. */
  @Test
  void aShrunkFailureKeepsItsCause() {
    Report report = board().faults("loss").properties(PROPERTY).assertViolates(PROPERTY);
    History history = report.outcome().failures().get(0).result().history();
    assertThat(history.faults()).hasSize(1);
    List<Event> calls =
        history.events().stream().filter(event -> event.type() == EventType.INVOKE).toList();
    assertThat(calls).extracting(Event::f).containsExactly("post", "count", "count");
    assertThat(calls.get(1).extra()).containsEntry(Event.FINAL, true);
  }

  @ParameterizedTest
  @CsvSource({
    "none,-1,false,HOLDS",
    "reorder,-1,false,HOLDS",
    "loss,-1,false,VIOLATED",
    "none,1,false,VIOLATED",
    "none,1,true,UNKNOWN"
  })
  void theModelCheckerJudgesRunsThatComeToRest(
      String fault, int silent, boolean gossips, Verdict expected) {
    Report report =
        board()
            .set("silent", silent)
            .set("gossips", gossips)
            .faults(fault)
            .nodes(2)
            .requests(2)
            .explore(new Exploration().budget(0));
    assertThat(report.verdict(PROPERTY)).as(report.toString()).isEqualTo(expected);
  }

  /** Only P1 breaks the property, and once it has posted, its timer never lets the run rest. */
  @Test
  void runsThatComeToRestProveNothingOfThoseThatDoNot() {
    Experiment board = board().set("silent", 1).set("retrying", 1).nodes(2).requests(1);
    assertThat(board.explore(new Exploration().budget(0)).verdict(PROPERTY))
        .isNotEqualTo(Verdict.HOLDS);
  }

  /** A safety property that the first final call violates. */
  private record NoFinalCall() implements Monitor<Boolean> {
    @Override
    public String name() {
      return "no-final-call";
    }

    @Override
    public boolean isSafety() {
      return true;
    }

    @Override
    public Boolean initial() {
      return false;
    }

    @Override
    public Boolean step(Boolean seen, CallEvent event) {
      return seen || event.isFinal();
    }

    @Override
    public Optional<String> violation(Boolean seen, boolean settled) {
      return Optional.of("a final call was made").filter(any -> seen);
    }
  }

  @Test
  void theModelCheckerShowsFinalCallsToASafetyProperty() {
    Report report =
        board()
            .properties(List.of(new NoFinalCall()))
            .nodes(2)
            .explore(new Exploration().budget(0));
    assertThat(report.verdict()).isEqualTo(Verdict.VIOLATED);
  }

  @ParameterizedTest
  @ValueSource(strings = {PROPERTY, "com.example.Notes$AllCounted"})
  void theCommandLineTakesItsPropertyByNameOrClass(String property) {
    for (String command : List.of("run", "explore")) {
      Cli result =
          Cli.run(
              command,
              "--protocol=" + NoteBoard.class.getName(),
              "--set=silent=1",
              "--properties=" + property,
              "--no-report");
      assertThat(result.status()).as(result.toString()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"nobody,0", "n1,1"})
  void aProgramIsCalledInTheWorkloadsOwnMessages(String silent, int status) {
    Cli result =
        Cli.run(
            "run",
            "--exec=" + PythonNodes.script("notes.py") + " " + silent,
            "--workload=" + Notes.class.getName(),
            "--nodes=2",
            "--runs=1",
            "--duration=1s",
            "--patience=2s",
            "--no-report");
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(result.out()).contains(PROPERTY);
  }
}
