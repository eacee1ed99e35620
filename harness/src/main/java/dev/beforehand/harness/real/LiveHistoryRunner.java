package dev.beforehand.harness.real;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.output.HistoryFile;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A runner of real processes whose history is on disk while they run: as a draft in the folder of
 * reports, where the last one is then kept under the protocol's name.
 */
final class LiveHistoryRunner implements Runner {
  private final Runner runner;
  private final Path draft;
  private final @Nullable Path out;
  private final String stem;

  LiveHistoryRunner(Function<Path, Runner> writingTo, @Nullable Path out, String stem) {
    this.draft =
        (out == null ? Path.of(System.getProperty("java.io.tmpdir")) : out)
            .resolve("beforehand-running-" + UUID.randomUUID() + ".jsonl");
    HistoryFile.prepare(draft);
    this.runner = writingTo.apply(draft);
    this.out = out;
    this.stem = stem;
  }

  @Override
  public Run run(Scenario scenario, Header header) {
    return runner.run(scenario, header);
  }

  @Override
  public void close() {
    runner.close();
    try {
      if (out != null && Files.exists(draft)) {
        new OutputFolder(out).adopt(stem, stem, ".jsonl", draft);
      }
      Files.deleteIfExists(draft);
    } catch (IOException | InputException e) {
      // The runs are judged already, and their verdict is worth more than this file.
      System.err.println("beforehand: the last run's history was not kept: " + e.getMessage());
    }
  }
}
