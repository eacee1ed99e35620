package dev.beforehand.harness.real;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.net.NodeHost;
import dev.beforehand.faults.net.NodeLaunchSpec;
import dev.beforehand.faults.net.RealProcessRunner;
import dev.beforehand.faults.net.RealProcessRunner.Tempo;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.output.HistoryFile;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Real runs whose history is on disk while they go. Unless the user names its file, it is a draft
 * in the folder of reports, and the last one is kept there under the subject's name.
 */
public final class LiveHistoryRunner implements Runner {
  private final Runner runner;
  private final Path draft;
  private final @Nullable Path out;
  private final String stem;

  private LiveHistoryRunner(Runner runner, Path draft, @Nullable Path out, String stem) {
    this.runner = runner;
    this.draft = draft;
    this.out = out;
    this.stem = stem;
  }

  public static Runner open(
      Runtimes.Real runtime,
      ProtocolUnderTest subject,
      int nodes,
      Tempo tempo,
      @Nullable Path out,
      @Nullable Path history) {
    RealProcessRunner.requireNodes(nodes);
    NodeLaunchSpec program = NodeMain.program(subject, nodes);
    NodeHost host = runtime.host(program);
    try {
      if (history != null) {
        HistoryFile.prepare(history);
        return new RealProcessRunner(host, program, tempo, history);
      }
      Path draft = draftIn(out == null ? Path.of(System.getProperty("java.io.tmpdir")) : out);
      String stem = subject.title() + "-" + runtime.name() + "-last-run";
      return new LiveHistoryRunner(
          new RealProcessRunner(host, program, tempo, draft), draft, out, stem);
    } catch (RuntimeException e) {
      host.close();
      throw e;
    }
  }

  private static Path draftIn(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      return folder.resolve("beforehand-running-" + UUID.randomUUID() + ".jsonl");
    } catch (IOException e) {
      throw new InputException("cannot write a history to " + folder, e);
    }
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
        new OutputFolder(out).write(stem, stem, ".jsonl", kept -> Files.copy(draft, kept));
      }
      Files.deleteIfExists(draft);
    } catch (IOException e) {
      throw new InputException(draft.toString(), e);
    }
  }
}
