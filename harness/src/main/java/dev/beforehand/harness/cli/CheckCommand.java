package dev.beforehand.harness.cli;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.harness.Commands;
import dev.beforehand.harness.HistoryReport;
import dev.beforehand.harness.OutputFolder;
import dev.beforehand.histories.History;
import dev.beforehand.histories.HistoryBuilder;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.JsonReader;
import dev.beforehand.reports.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "check", description = "Judges recorded histories, each file by itself.")
final class CheckCommand implements Callable<Integer> {
  /** How holds are compared. */
  private enum Exclusion {
    CAUSAL,
    TIMED
  }

  @CommandLine.Parameters(paramLabel = "FILE", arity = "1..*", description = "The histories.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--properties",
      paramLabel = "A",
      split = ",",
      description = "The properties to judge (default: the header's, or else all that apply).")
  private List<String> properties = new ArrayList<>();

  @Option(names = "--merge", description = "Take the files as the logs of one run.")
  private boolean merge;

  @Option(
      names = "--exclusion",
      paramLabel = "causal|timed",
      description = "Compare holds by happened-before or in real time, whatever the header says.")
  private @Nullable Exclusion exclusion;

  @Option(names = "--always-report", description = "Write a page for a history that holds too.")
  private boolean alwaysReport;

  @Mixin private Classpath classpath = new Classpath();
  @Mixin private Output output = new Output();

  private @Nullable Path index;

  @Override
  public Integer call() {
    List<Property> named = properties.stream().map(classpath.classes()::property).toList();
    int status = Exit.HOLDS;
    for (List<Path> logs : merge ? List.of(files) : files.stream().map(List::of).toList()) {
      status = Exit.worse(status, check(logs, named));
    }
    output.index(index);
    return status;
  }

  private int check(List<Path> logs, List<Property> named) {
    String name = logs.stream().map(Path::toString).collect(Collectors.joining(" + "));
    try {
      History history = read(logs);
      Analysis analysis =
          exclusion == null
              ? new Analysis(history)
              : new Analysis(history, exclusion == Exclusion.TIMED);
      Result result =
          Checker.check(analysis, named.isEmpty() ? Checker.propertiesOf(analysis) : named);
      Path folder = output.folder();
      HistoryReport report =
          HistoryReport.of(
              name,
              result,
              command(logs),
              folder == null ? null : new OutputFolder(folder),
              alwaysReport);
      output.result(() -> JsonResult.of(report), report::toString);
      index = report.index();
      return Exit.of(result.verdict());
    } catch (InputException e) {
      output.error(String.valueOf(e.getMessage()));
      return Exit.BAD_INPUT;
    } catch (OutOfMemoryError e) {
      output.result(
          () -> JsonResult.unknown(Output.outOfMemory()).put("file", name),
          () -> Text.safe(name) + ": unknown: " + Output.outOfMemory() + "\n");
      return Exit.UNKNOWN;
    }
  }

  private static History read(List<Path> logs) {
    HistoryBuilder history = History.builder();
    for (Path log : logs) {
      try (InputStream in = Files.newInputStream(log)) {
        JsonReader.read(in, log.toString(), history);
      } catch (IOException e) {
        throw new InputException(log.toString(), e);
      }
    }
    return history.build();
  }

  /** The command that judges these logs again in the same way. */
  private String command(List<Path> logs) {
    List<String> arguments = new ArrayList<>(List.of("check"));
    logs.forEach(log -> arguments.add(Commands.argument(log)));
    if (merge) {
      arguments.add("--merge");
    }
    if (!properties.isEmpty()) {
      arguments.addAll(List.of("--properties", String.join(",", properties)));
    }
    if (exclusion != null) {
      arguments.addAll(List.of("--exclusion", exclusion.name().toLowerCase(Locale.ROOT)));
    }
    return Commands.beforehand(arguments);
  }
}
