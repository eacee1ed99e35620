package dev.beforehand.harness.cli.options;

import static java.util.Objects.requireNonNull;

import dev.beforehand.harness.exec.CommandWords;
import dev.beforehand.harness.exec.ExecExperiment;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Workload;
import dev.beforehand.workloads.catalog.WorkloadCatalog;
import dev.beforehand.workloads.catalog.WorkloadCatalog.NamedWorkload;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that test a program in any language, in place of a Java protocol. */
public final class ExecOptions {
  private static final Set<String> OWN =
      Set.of(
          "--exec",
          "--workload",
          "--duration",
          "--patience",
          "--rate",
          "--clients-per-node",
          "--latency",
          "--topology");
  private static final Set<String> SHARED =
      Set.of(
          "--faults",
          "--nodes",
          "--crashes",
          "--seed",
          "--runs",
          "--max-time",
          "--threads",
          "--no-shrink",
          "--always-report",
          "--properties",
          "--classpath",
          "--history",
          "--json",
          "--out",
          "--no-report");

  @Option(
      names = "--exec",
      paramLabel = "COMMAND",
      description =
          "In place of a protocol: a program that speaks Maelstrom's protocol, run for each node.")
  private @Nullable String command;

  @Option(
      names = "--workload",
      paramLabel = "W",
      description = "What the program's clients call. A name from `list`, or a class.")
  private @Nullable String workload;

  @Option(
      names = "--duration",
      paramLabel = "TIME",
      description = "The length of a run (default 20s); faults last up to a quarter.")
  private @Nullable String duration;

  @Option(
      names = "--patience",
      paramLabel = "TIME",
      description = "How long with no fault and no success is stuck (default 10s).")
  private @Nullable String patience;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "About how many calls all clients make in a second.")
  private @Nullable Double rate;

  @Option(
      names = "--clients-per-node",
      paramLabel = "N",
      description = "How many clients call each node at once.")
  private @Nullable Integer clientsPerNode;

  @Option(
      names = "--latency",
      paramLabel = "TIME",
      description = "What each message between nodes or with a service takes (default 0).")
  private @Nullable String latency;

  @Option(
      names = "--topology",
      paramLabel = "T",
      description = "For a broadcast: grid (default), line, total, tree2, tree3 or tree4.")
  private @Nullable String topology;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec spec;

  /** The experiment on a program, if one was named. An option that would be ignored is refused. */
  public Optional<ExecExperiment> experiment(ProtocolOptions subject, SearchOptions search) {
    List<OptionSpec> given = requireNonNull(spec).commandLine().getParseResult().matchedOptions();
    for (OptionSpec option : given) {
      String name = option.longestName();
      if (command == null && OWN.contains(name)) {
        throw new InputException(name + " needs --exec");
      }
      if (command != null && !OWN.contains(name) && !SHARED.contains(name)) {
        throw new InputException(name + " does not go with --exec");
      }
    }
    if (command == null) {
      return Optional.empty();
    }
    if (workload == null) {
      throw new InputException(
          "--exec needs --workload, one of "
              + WorkloadCatalog.all().stream()
                  .map(NamedWorkload::name)
                  .collect(Collectors.joining(", ")));
    }
    Workload<?> chosen = subject.classes().workload(workload);
    ExecExperiment experiment = ExecExperiment.of(CommandWords.split(command), chosen);
    Optional.ofNullable(duration).map(ExecOptions::time).ifPresent(experiment::duration);
    Optional.ofNullable(patience).map(ExecOptions::time).ifPresent(experiment::patience);
    Optional.ofNullable(rate).ifPresent(experiment::rate);
    Optional.ofNullable(clientsPerNode).ifPresent(experiment::clientsPerNode);
    Optional.ofNullable(latency).map(ExecOptions::time).ifPresent(experiment::latency);
    Optional.ofNullable(topology).ifPresent(experiment::topology);
    return Optional.of(search.applyShared(experiment).properties(subject.properties(chosen)));
  }

  private static Duration time(String text) {
    return Duration.ofNanos(Durations.parse(text));
  }
}
