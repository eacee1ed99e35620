package dev.beforehand.harness.cli;

import static java.util.Objects.requireNonNull;

import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.TextReport;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and streams that say where a command's results go. */
final class CommandOutput {
  @Option(names = "--json", description = "Print one JSON object a line, and nothing else.")
  boolean json;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where reports go (default ${DEFAULT-VALUE}).")
  private Path out = Path.of("out");

  @Option(names = "--no-report", description = "Write no reports.")
  private boolean noReport;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  private final Set<String> writeFailures = new HashSet<>();
  private @Nullable OutputFolder batch;

  static String outOfMemory() {
    long megabytes = Runtime.getRuntime().maxMemory() >> 20;
    return "ran out of memory with a heap of %d MB; give Java more, as with JAVA_OPTS=-Xmx%dm, or make the job smaller"
        .formatted(megabytes, 4 * megabytes);
  }

  /** The folder for reports, unless none are wanted. */
  @Nullable Path folder() {
    return noReport ? null : out;
  }

  /** The same, for a command that writes a report on each of many files. */
  @Nullable OutputFolder batch() {
    if (batch == null && !noReport) {
      batch = OutputFolder.batched(out);
    }
    return batch;
  }

  /**
   * Does a command's work, unless its folder is unusable. Returns its exit status, which is an
   * error if a file could not be written.
   */
  int around(Callable<Integer> work) throws Exception {
    OutputFolder.requireUsable(folder());
    int status;
    try {
      status = work.call();
    } finally {
      try {
        if (batch != null) {
          batch.commit();
        }
      } catch (InputException e) {
        writeFailed(e.getMessage());
      }
    }
    return writeFailures.isEmpty() ? status : ExitStatus.worse(status, ExitStatus.BAD_INPUT);
  }

  /** Says why a file could not be written, if one could not. The command goes on, but fails. */
  void writeFailed(@Nullable String reason) {
    if (reason != null && writeFailures.add(reason)) {
      error(reason);
    }
  }

  /** Prints a result as JSON or as text, whichever was asked for. */
  void result(Supplier<JsonResult> asJson, Supplier<String> asText) {
    ProgressLine.erase();
    PrintWriter writer = requireNonNull(command).commandLine().getOut();
    writer.print(json ? asJson.get() + "\n" : asText.get());
    writer.flush();
  }

  /** Prints lines that are for people only. */
  void text(String lines) {
    if (!json) {
      PrintWriter writer = requireNonNull(command).commandLine().getOut();
      writer.print(lines);
      writer.flush();
    }
  }

  /** Tells people where the index is, if one was written. */
  void index(@Nullable Path page) {
    if (page != null) {
      text("\nIndex: " + TextReport.safe(page.toString()) + "\n");
    }
  }

  /** Prints a problem on standard error. */
  void error(String message) {
    ProgressLine.erase();
    requireNonNull(command)
        .commandLine()
        .getErr()
        .println("beforehand: " + TextReport.safe(message));
  }

  /** Prints all of a report, and returns its exit status. */
  int report(Report report) {
    result(() -> JsonResult.of(report), report::toString);
    index(report.index());
    writeFailed(report.writeFailure());
    return ExitStatus.of(report.verdict());
  }
}
