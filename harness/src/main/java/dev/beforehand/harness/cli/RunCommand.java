package dev.beforehand.harness.cli;

import dev.beforehand.harness.AbstractNodeExperiment;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.Shard;
import dev.beforehand.harness.cli.options.ConditionOptions;
import dev.beforehand.harness.cli.options.ExecOptions;
import dev.beforehand.harness.cli.options.ProtocolOptions;
import dev.beforehand.harness.cli.options.RuntimeOptions;
import dev.beforehand.harness.cli.options.SearchOptions;
import dev.beforehand.harness.clocks.ClockExperiment;
import dev.beforehand.harness.exec.ExecExperiment;
import dev.beforehand.harness.output.HistoryFile;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code run}, which searches one protocol under a mix of faults. */
@Command(name = "run", description = "Searches for violations, shrinks them and reports them.")
final class RunCommand implements Callable<Integer>, SearchCommand {
  @Option(names = "--protocol", paramLabel = "P", description = "A built-in protocol, or a class.")
  private @Nullable String protocol;

  @Option(
      names = "--faults",
      paramLabel = "F",
      split = ",",
      description =
          "The faults to inject, or all that the protocol claims to survive (default none; for a clock by itself, skew and restart).")
  private List<String> faults = new ArrayList<>();

  @Mixin private ProtocolOptions subject = new ProtocolOptions();
  @Mixin private ConditionOptions conditions = new ConditionOptions();
  @Mixin private SearchOptions search = new SearchOptions();
  @Mixin private RuntimeOptions runtime = new RuntimeOptions();
  @Mixin private ExecOptions exec = new ExecOptions();

  @Option(
      names = "--max-time",
      paramLabel = "D",
      description = "Try one seed after another for this long, such as 10m or 8h.")
  private @Nullable String maxTime;

  @Option(names = "--shard", paramLabel = "I/N", description = "Try only part I of N of the seeds.")
  private String shard = Shard.ALL.toString();

  @Option(
      names = "--history",
      paramLabel = "FILE",
      description = "Save the history of the failing run, or else the last.")
  private @Nullable Path history;

  @Mixin private CommandOutput output = new CommandOutput();

  private final ObjIntConsumer<Experiment> beforeSearch;

  RunCommand() {
    this((experiment, search) -> {});
  }

  /** A command that shows each experiment, with its number, to {@code beforeSearch}. */
  RunCommand(ObjIntConsumer<Experiment> beforeSearch) {
    this.beforeSearch = beforeSearch;
  }

  @Override
  public Experiment experiment(int index) {
    if (protocol == null) {
      throw new InputException("say what to test, with --protocol, --clock or --exec");
    }
    return timed(search.apply(conditions.apply(subject.experiment(protocol), subject.classes())))
        .faults(faults.toArray(String[]::new))
        .shard(Shard.parse(shard))
        .runtime(runtime.runtime())
        .liveHistory(history)
        .reportTo(output.folder());
  }

  @Override
  public Integer call() {
    Optional<ExecExperiment> program = exec.experiment(subject, search);
    Path file = history;
    if (file != null) {
      HistoryFile.requireFree(file);
    }
    Report report =
        program
            .map(this::runProgram)
            .or(() -> subject.clockAlone(search).map(this::runClock))
            .orElseGet(this::runProtocol);
    int status = output.report(report);
    if (file != null) {
      report.outcome().history().ifPresent(found -> HistoryFile.save(found, file));
    }
    return status;
  }

  private Report runProtocol() {
    Experiment experiment = experiment(0);
    beforeSearch.accept(experiment, 0);
    return experiment.run();
  }

  private Report runClock(ClockExperiment experiment) {
    if (!faults.isEmpty()) {
      experiment.faults(faults.toArray(String[]::new));
    }
    return timed(experiment).reportTo(output.folder()).run();
  }

  private Report runProgram(ExecExperiment experiment) {
    return timed(experiment).faults(faults.toArray(String[]::new)).reportTo(output.folder()).run();
  }

  private <E extends AbstractNodeExperiment<E>> E timed(E experiment) {
    return maxTime == null
        ? experiment
        : experiment.maxTime(Duration.ofNanos(Durations.parse(maxTime)));
  }
}
