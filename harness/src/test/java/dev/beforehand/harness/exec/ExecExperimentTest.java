package dev.beforehand.harness.exec;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.harness.Report;
import dev.beforehand.histories.JsonReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The known answers of nodes in Python. */
class ExecExperimentTest {
  @TempDir Path folder;

  /** A test that ends with its first run if that shows the violation. */
  private ExecExperiment failing(String command, String workload) {
    return ExecExperiment.of(command, workload).duration(ofMillis(700)).runs(20).reportTo(folder);
  }

  private ExecExperiment once(String command, String workload) {
    return failing(command, workload).runs(1);
  }

  @Test
  void theMutexHoldsUnderDelayAndPause() {
    Report report =
        once(PythonNodes.mutex(), "lock")
            .plan(
                List.of(
                    Fault.delay(ZERO, ofSeconds(1), Fault.ANY, Fault.ANY, ofMillis(5)),
                    Fault.pause(ofMillis(100), ofMillis(200), 1)))
            .assertHolds();
    assertThat(report.findings()).containsOnlyKeys("clock-condition", "exclusion", "progress");
    assertThat(report.outcome().history().orElseThrow().header().timed()).isFalse();
  }

  @Test
  @Tag("proof")
  void aCrashStopsTheMutexAndIsBlamed() {
    Report report =
        failing(PythonNodes.mutex(), "lock")
            .plan(List.of(Fault.crash(ofMillis(200), 1)))
            .patience(ofSeconds(5))
            .assertViolates("progress");
    assertThat(report.findings().get("progress").summary()).containsPattern("n1.* crashed");
    assertThat(report.verdict("exclusion")).isNotEqualTo(Verdict.VIOLATED);
  }

  @Test
  void withoutTheMaxTheClockConditionFailsAlsoInTheSavedHistory() throws IOException {
    String node = PythonNodes.mutex(folder, "max(clock, body[\"clock\"])", "clock");
    Report report = failing(node, "lock").assertViolates("clock-condition");
    assertThat(report.page()).isNotEmptyFile();
    assertThat(
            Checker.check(JsonReader.read(report.files().get(0).history()))
                .verdict("clock-condition"))
        .isEqualTo(Verdict.VIOLATED);
  }

  @Test
  void withoutWaitingExclusionFails() throws IOException {
    String node = PythonNodes.mutex(folder, " and all((heard", " or all((heard");
    failing(node, "lock").assertViolates("exclusion");
  }

  @Test
  void withoutSeenHoldsAreComparedInRealTime() throws IOException {
    String node =
        PythonNodes.mutex(folder, "{**body, \"seen\": seen}}), flush=True)", "body}), flush=True)");
    Report report = once(node, "lock").assertHolds();
    assertThat(report.findings()).containsOnlyKeys("exclusion", "progress");
    assertThat(report.toString())
        .contains("clock-condition is not judged", "\"seen\"", "compared in real time");
  }

  @Test
  void onlyNodesThatShareAPrimaryAreLinearizable() {
    once(PythonNodes.keyValue("primary"), "register").assertHolds();
    failing(PythonNodes.keyValue("local"), "register").assertViolates("linearizable");
    assertThat(folder.toFile().list()).anyMatch(name -> name.endsWith("-n2.log"));
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({
    "register, lin-kv, HOLDS",
    "register, seq-kv, VIOLATED",
    "register, lww-kv, VIOLATED",
    "global-clock, lin-tso, HOLDS",
    "global-clock, primary, HOLDS",
    "global-clock, local, VIOLATED"
  })
  void aNodeIsAsGoodAsWhatItBuildsOn(String workload, String mode, Verdict verdict) {
    ExecExperiment experiment = once(PythonNodes.keyValue(mode), workload).duration(ofSeconds(2));
    assertThat(experiment.run().verdict()).isEqualTo(verdict);
  }

  @Test
  @Tag("proof")
  void onlyItsFolderOutlivesANodesRestart() {
    List<Fault> plan = List.of(Fault.restart(ofMillis(400), ofMillis(50), 0));
    once(PythonNodes.keyValue("durable"), "register")
        .plan(plan)
        .duration(ofSeconds(2))
        .assertHolds();
    failing(PythonNodes.keyValue("primary"), "register").plan(plan).assertViolates("linearizable");
  }

  @Test
  @Tag("proof")
  void aLeaseMustLastAsLongAsItSays() {
    Report report =
        once(PythonNodes.leasedLock(1), "lock")
            .faults("pause")
            .duration(ofSeconds(3))
            .assertHolds();
    assertThat(report.findings()).containsKey("fencing");
    failing(PythonNodes.leasedLock(0.01), "lock").assertViolates("exclusion");
  }

  @Test
  @Tag("proof")
  void aLockThatBeginsToRefuseLateDoesNotKeepProgress() throws IOException {
    String node =
        PythonNodes.mutex(
            folder,
            "    elif kind == \"acquire\":",
            """
                elif kind == "acquire" and seen > 12:
                    send(src, type="error", code=11, in_reply_to=body["msg_id"])
                elif kind == "acquire":\
            """);
    // The patience is longer than the run, so the refusals cannot outlast it in the run's own time.
    Report report = once(node, "lock").nodes(1).duration(ofSeconds(3)).patience(ofSeconds(4)).run();
    assertThat(report.verdict("progress")).isEqualTo(Verdict.VIOLATED);
    assertThat(report.toString()).contains("the lock refuses everyone for ever");
  }

  @Test
  @Tag("proof")
  void aStoreThatStopsServingIsLinearizableAndTheResultSaysThatItStopped() {
    Report report =
        once(PythonNodes.keyValue("primary"), "register")
            .plan(List.of(Fault.crash(ofSeconds(3), 0)))
            .duration(ofSeconds(4))
            .patience(ofSeconds(4))
            .assertHolds();
    assertThat(report.toString())
        .containsPattern("linearizable +holds +but the nodes stopped serving.*no answer within");
  }

  @Test
  @Tag("proof")
  void nodesThatRefuseEverythingShowNothing() {
    Report report = once(PythonNodes.keyValue("refusing"), "register").patience(ofSeconds(4)).run();
    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.toString()).contains("no call succeeded", "error 11 (no leader)");
  }
}
