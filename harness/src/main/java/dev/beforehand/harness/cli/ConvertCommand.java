package dev.beforehand.harness.cli;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.harness.cli.options.InputOptions;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.export.EdnWriter;
import dev.beforehand.reports.export.ShiVizWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command {@code convert}, which prints a history in another tool's format. */
@Command(name = "convert", description = "Prints a history as Jepsen's EDN or as a ShiViz log.")
final class ConvertCommand implements Callable<Integer> {
  /** The formats that other tools open. */
  private enum Target {
    EDN,
    SHIVIZ
  }

  @CommandLine.Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "The history, or the logs of one run; - is standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--to",
      paramLabel = "edn|shiviz",
      required = true,
      description = "The format to print.")
  private @Nullable Target target;

  @Mixin private InputOptions input = new InputOptions();
  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() {
    List<Importer.Execution> executions = input.importer().read(files);
    if (executions.size() > 1) {
      throw new InputException("convert takes one execution, not " + executions.size());
    }
    Analysis analysis = new Analysis(executions.get(0).history().get().with(input.options()));
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    if (target == Target.EDN) {
      EdnWriter.write(analysis, out::print);
    } else {
      ShiVizWriter.write(analysis, out::print);
    }
    return ExitStatus.HOLDS;
  }
}
