package dev.beforehand.harness.exec;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.faults.Fault;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.IndexRows;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.index.IndexRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs under Maelstrom's workloads. */
class MaelstromWorkloadsTest {

  @TempDir Path folder;

  private static ExecExperiment once(String command, String workload) {
    return ExecExperiment.of(command, workload)
        .duration(ofSeconds(1))
        .patience(ofSeconds(2))
        .runs(1)
        .reportTo(null);
  }

  @Test
  void gossipSurvivesAPartitionAndTheResultHasItsFigures() {
    Report report =
        once(PythonNodes.broadcast(), "broadcast")
            .faults("partition")
            .topology("line")
            .assertHolds();
    assertThat(report.toString()).contains("messages reached everyone", "Messages: ");
    assertThat(report.outcome().stats().get("messages")).isPositive();
  }

  @Test
  @Tag("proof")
  void gossipThatOnlyLaterCallsRepeatLosesWhatTheLastPartitionDrops() throws IOException {
    String node = PythonNodes.broadcast(folder, "time.sleep(0.2)", "time.sleep(1000)");
    Report report =
        once(node, "broadcast").rate(200).faults("partition").assertViolates("delivery");
    assertThat(report.findings().get("delivery").summary())
        .containsPattern(
            "the final read of c\\d \\(at n\\d\\) lacks .*the message \\d+, .*in a partition");
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource({"echo, any", "g-set, set", "pn-counter, counter", "counter, counter"})
  void nodesThatTalkOnlyToAServiceHoldUnderAPartition(String workload, String kind) {
    once(PythonNodes.script("stored.py") + " lin-kv " + kind, workload)
        .faults("partition")
        .assertHolds();
  }

  @Test
  @Tag("proof")
  void aDelayReachesTheServices() {
    Report report =
        once(PythonNodes.script("stored.py") + " lww-kv counter", "counter")
            .plan(List.of(Fault.delay(ZERO, ofSeconds(1), Fault.ANY, Fault.ANY, ofMillis(1))))
            .assertViolates("counter-bounds");
    assertThat(report.outcome().coverage().faults()).containsKey("delay");
  }

  @Tag("proof")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "value": data[key]} | "value": data[key] or None}
          key = str(call["key"]) | key = str(call["key"]); call["type"] == "cas" and data.setdefault(key, call["from"])
          key = str(call["key"]) | key = str(call["key"]); data.pop(str(call["key"] - 4), None)
          """)
  void theRegistersClientsWriteZeroCasAbsentKeysAndReadAllAtTheEnd(String piece, String bug)
      throws IOException {
    String node = PythonNodes.keyValue(folder, piece, bug) + " primary";
    once(node, "lin-kv").rate(500).runs(5).assertViolates("linearizable");
  }

  @Test
  @Tag("proof")
  void aMatrixIsOneTableAndMarksNodesThatStoppedServing() {
    ExecExperiment store = once(PythonNodes.keyValue("primary"), "register");
    List<IndexRow> rows =
        Stream.of(List.<Fault>of(), List.of(Fault.crash(ofMillis(800), 0)))
            .map(plan -> IndexRows.of(store.plan(plan).run().outcome(), any -> null, null))
            .toList();
    assertThat(rows.get(1).setup()).isEqualTo(rows.get(0).setup());
    assertThat(TextReport.matrix(rows))
        .containsOnlyOnce("holds (*)")
        .contains("crash, linearizable: holds: but the nodes stopped serving");
  }
}
