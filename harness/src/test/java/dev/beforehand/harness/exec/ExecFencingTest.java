package dev.beforehand.harness.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Report;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.Workloads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A program is judged for fencing where a protocol would be: if exclusive holds have tokens. */
class ExecFencingTest {

  private static ExecExperiment program(Workload<?> workload, int permits, int tokenStep) {
    // The interpreter is the first word, and the script takes the place of the mutex.
    List<String> command = new ArrayList<>(CommandWords.split(PythonNodes.mutex()).subList(0, 2));
    command.addAll(List.of("src/test/resources/nodes/semaphore.py", "" + permits, "" + tokenStep));
    return ExecExperiment.of(command, workload)
        .nodes(4)
        .duration(Duration.ofMillis(700))
        .runs(1)
        .reportTo(null);
  }

  @Test
  void aSemaphoreWithTokensHolds() {
    Report report = program(Workloads.lock().withPermits(2), 2, 1).run();
    assertThat(report.findings()).containsOnlyKeys("exclusion", "progress");
    report.assertHolds();
  }

  @Test
  void aSemaphoreThatLacksAPermitMakesNoProgress() {
    ExecExperiment lacking =
        program(Workloads.lock().withPermits(3), 2, 1)
            .duration(Duration.ofMillis(200))
            .patience(Duration.ofMillis(500));
    assertThat(lacking.assertViolates("progress").toString())
        .contains("a permit is lost: only 2 of the 3");
  }

  @Test
  void aMutexWhoseTokensFallViolatesFencingUnasked() {
    Report report = program(Workloads.lock(), 1, -1).run();
    assertThat(report.verdict("fencing")).isEqualTo(Verdict.VIOLATED);
    assertThat(report.outcome().history().orElseThrow().header().properties())
        .containsExactly("exclusion", "progress", "fencing");
  }
}
