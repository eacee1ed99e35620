package dev.beforehand.harness.cli;

import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.cli.options.ConditionOptions;
import dev.beforehand.harness.cli.options.ExploreOptions;
import dev.beforehand.harness.cli.options.ProtocolOptions;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.harness.progress.ProgressLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code explore}, which runs the model checker. */
@Command(
    name = "explore",
    description =
        "Tries every interleaving within bounds: a proof, or the shortest counterexample.")
final class ExploreCommand implements Callable<Integer> {
  @Option(
      names = "--protocol",
      required = true,
      paramLabel = "P",
      description = "A built-in protocol, or a class.")
  private String protocol = "";

  @Option(
      names = "--faults",
      paramLabel = "F",
      split = ",",
      description =
          "The faults that may strike, or all that the protocol claims to survive (default none).")
  private List<String> faults = new ArrayList<>();

  @Mixin private ProtocolOptions subject = new ProtocolOptions();

  @Option(
      names = "--nodes",
      paramLabel = "N",
      description = "The number of processes (default: 3, then others).")
  private @Nullable Integer nodes;

  @Option(
      names = "--requests",
      paramLabel = "R",
      description = "How often each process requests (default: 1, then more).")
  private @Nullable Integer requests;

  @Mixin private ConditionOptions conditions = new ConditionOptions();

  @Mixin private ExploreOptions bounds = new ExploreOptions();

  @Option(
      names = "--threads",
      paramLabel = "T",
      description = "How many threads explore (default: all cores).")
  private @Nullable Integer threads;

  @Mixin private CommandOutput output = new CommandOutput();

  @Override
  public Integer call() {
    Experiment experiment =
        subject
            .experiment(protocol)
            .faults(faults.toArray(String[]::new))
            .reportTo(output.folder());
    Optional.ofNullable(nodes).ifPresent(experiment::nodes);
    Optional.ofNullable(requests).ifPresent(experiment::requests);
    Optional.ofNullable(threads).ifPresent(experiment::threads);
    Exploration exploration = bounds.exploration();
    conditions.apply(experiment, subject.classes());
    Report report;
    try (ProgressLine bar = ProgressLine.open("explore")) {
      report =
          experiment.explore(
              exploration.onProgress(status -> bar.say(ExploreOptions.describe(status))));
    }
    return output.report(report);
  }
}
