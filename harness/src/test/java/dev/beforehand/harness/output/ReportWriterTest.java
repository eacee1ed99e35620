package dev.beforehand.harness.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.bench.BenchSettings;
import dev.beforehand.harness.bench.LatencyBenchmark;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.impl.locks.LamportMutex;
import dev.beforehand.reports.bench.BenchPoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportWriterTest {
  @TempDir Path out;

  @Test
  void namesThatAreCutToTheSameKeepTheirOwnFiles() {
    for (int run = 0; run < 2; run++) {
      ReportWriter writer = new ReportWriter(out, List.of("test"), "x".repeat(100));
      Path first = writer.save("a" + "-long".repeat(9), ".txt", OutputFolder.Content.of(() -> "a"));
      Path second =
          writer.save("b" + "-long".repeat(9), ".txt", OutputFolder.Content.of(() -> "b"));

      assertThat(first).hasContent("a");
      assertThat(second).hasContent("b");
      assertThat(out.toFile().list((any, name) -> name.endsWith(".txt"))).hasSize(2);
    }
  }

  @Test
  void thePageOfARunThatHoldsLinksToTheHistoryThatWasSaved() {
    Outcome outcome = Beforehand.test("lamport").runs(1).alwaysReport(true).search();
    ReportWriter writer = new ReportWriter(out, List.of("test"), "lock");
    writer.save("seed1", outcome.history().orElseThrow());

    assertThat(writer.write(outcome, true).page())
        .content()
        .contains("beforehand check lock-seed1.jsonl", "\"lock-seed1.jsonl\"");
  }

  @Test
  void aPageLinksToEachLogOrSaysThatItIsEmpty() {
    Outcome outcome = Beforehand.test("lamport").runs(1).alwaysReport(true).search();
    ReportWriter writer = new ReportWriter(out, List.of("test"), "lock");
    writer.keepLogs(
        outcome.history().orElseThrow(), 7, Map.of("n0", new byte[] {'x'}, "n1", new byte[0]));

    assertThat(writer.write(outcome, true).page())
        .content()
        .contains("href=\"lock-seed7-n0.log\"", "n1 wrote nothing to standard error");
    assertThat(out.resolve("lock-seed7-n0.log")).hasContent("x");
  }

  @Test
  void theTextTellsTheFirstViolationAndNamesThePagesOfTheOthers() {
    String text =
        Beforehand.test("lamport")
            .faults("reorder")
            .runs(300)
            .shrink(false)
            .reportTo(out)
            .run()
            .toString();

    assertThat(text)
        .containsOnlyOnce("Why (the steps")
        .contains("Exclusion is violated")
        .containsPattern("\n  progress +\\S+lamport-reorder-progress.html\n");
  }

  @Test
  void aBenchmarksRowSaysWhatWasPromised() throws IOException {
    LatencyBenchmark benchmark =
        new LatencyBenchmark(Runtimes.SIMULATOR, new BenchSettings(30, 1, 1000, 0, 1), out);
    benchmark.measure(
        ProtocolUnderTest.of(LamportMutex.class, LamportClock.class, Map.of(), List.of()),
        List.of(),
        List.of(new BenchPoint.Load(2, 1, 1000, 0)),
        point -> {});
    benchmark.write();

    assertThat(LedgerFile.read(out).rows().values())
        .singleElement()
        .extracting(listing -> listing.row().cells().get("exclusion").expectation())
        .isEqualTo("PROMISED");
  }
}
