package dev.beforehand.harness;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.example.CountingIds;
import com.example.NoteBoard;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.harness.cli.Main;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import dev.beforehand.histories.JsonReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What both real runtimes must do. Faults are applied one after another, so each plan has a
 * partition from the start, which holds the workload up until the other faults have struck.
 */
@Timeout(600)
abstract class RealRuntimeContract {
  @TempDir Path out;

  abstract Runtimes runtime();

  /** The names of whatever the runtime has started and not yet removed. */
  abstract List<String> started();

  static void skipUnless(boolean present, String why) {
    if (!present) {
      System.err.println("SKIPPED: a test of real processes, as " + why);
    }
    assumeTrue(present);
  }

  Experiment on(Experiment experiment) {
    return experiment.runtime(runtime()).reportTo(out).runs(1);
  }

  @Test
  void lamportHoldsUnderFaultsThatOnlyHoldThingsUp() {
    List<String> before = started();
    Report report =
        on(Beforehand.test("lamport"))
            .plan(
                List.of(
                    Fault.partition(ZERO, ofMillis(50), 0, Fault.ANY).inBothDirections(),
                    Fault.delay(ZERO, ofMillis(60), 1, 0, ofMillis(5)),
                    Fault.bandwidth(ZERO, ofMillis(60), 2, 0, 200_000),
                    Fault.pause(ZERO, ofMillis(60), 0),
                    Fault.reset(ofMillis(40), Fault.ANY, 0)))
            .assertHolds();
    assertThat(report.outcome().coverage().grants()).isEqualTo(1 + 9); // P0 starts as holder.
    assertThat(report.outcome().coverage().faults())
        .containsOnlyKeys("partition", "delay", "bandwidth", "pause", "reset");
    assertThat(started()).isEqualTo(before);
  }

  @Test
  void abdServesItsClientsWhileAServerIsDown() {
    Report report =
        on(Beforehand.test("abd"))
            .set("clients", 1)
            .requests(8)
            .plan(
                List.of(
                    Fault.partition(ZERO, ofMillis(50), 3, Fault.ANY),
                    Fault.crash(ofMillis(10), 0)))
            .assertHolds("linearizable", "progress");
    assertThat(report.outcome().coverage().grants()).isPositive();
    assertThat(report.outcome().coverage().faults()).containsKey("crash");
  }

  @Test
  void aWorkloadOfAUsersOwnMakesItsFinalCalls() {
    Experiment board = on(Beforehand.test(NoteBoard.class)).nodes(2).requests(2);
    board.assertHolds("all-counted", "progress");
    board.set("silent", 1).assertViolates("all-counted");
  }

  @Test
  void anIdThatIsGivenOutTwiceIsFound() {
    on(Beforehand.test(CountingIds.class))
        .set("separator", false)
        .nodes(2)
        .assertViolates("unique");
  }

  @Test
  void aCrashCostsLamportProgressAloneAndIsBlamed() {
    List<String> before = started();
    Report report =
        on(Beforehand.test("lamport"))
            .runs(2) // The second run starts the killed process again.
            .plan(
                List.of(
                    Fault.partition(ZERO, ofMillis(50), Fault.ANY, Fault.ANY),
                    Fault.crash(ZERO, 1)))
            .run();
    assertThat(report.outcome().failures())
        .extracting(Failure::property)
        .containsExactly("progress");
    assertThat(report.outcome().failures().get(0).violation().summary())
        .contains("P1, which crashed");
    assertThat(report.outcome().coverage().faults()).containsEntry("crash", 2L);
    assertThat(List.of("clock-condition", "exclusion", "order"))
        .allMatch(property -> report.verdict(property) == Verdict.HOLDS, report.toString());
    assertThat(started()).isEqualTo(before);
  }

  @Test
  void aHarnessThatIsStoppedLeavesItsHistoryAndNothingElse() throws Exception {
    List<String> before = started();
    Process harness = longRun();
    try {
      List<ProcessHandle> children = harness.descendants().toList();
      assertThat(started()).hasSizeGreaterThan(before.size() + 3);
      harness.destroy();
      harness.waitFor();
      awaitEnd(children);
    } finally {
      harness.destroyForcibly();
    }
    assertThat(started()).isEqualTo(before);
    assertThat(out.resolve("output"))
        .content()
        .contains("the history so far")
        .doesNotContain("Exception");
    assertHistorySoFar();
  }

  /** Starts the command line on a run that takes hours, and waits until it is under way. */
  Process longRun() throws IOException, InterruptedException {
    Path history = out.resolve("history.jsonl");
    Path output = out.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            Main.class.getName(),
            "run",
            "--protocol=lamport",
            "--requests=10000",
            "--runtime=" + runtime().name(),
            "--history=" + history,
            "--no-report");
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    Process harness = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    while (history.toFile().length() < 20_000) {
      assertThat(harness.isAlive()).as(Files.readString(output, StandardCharsets.UTF_8)).isTrue();
      Thread.sleep(20);
    }
    return harness;
  }

  void assertHistorySoFar() {
    History history = JsonReader.read(out.resolve("history.jsonl"));
    assertThat(history.events()).anyMatch(event -> event.type() == EventType.OK);
  }

  /** One that has ended has no command, even if nothing reaps it. */
  static void awaitEnd(List<ProcessHandle> processes) throws InterruptedException {
    while (processes.stream().anyMatch(RealRuntimeContract::runs)) {
      Thread.sleep(20);
    }
  }

  static boolean runs(ProcessHandle process) {
    return process.isAlive() && process.info().command().isPresent();
  }
}
