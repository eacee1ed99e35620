package dev.beforehand.harness.cli;

import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.clocks.ClockPlans;
import dev.beforehand.faults.exec.ExecSettings;
import dev.beforehand.harness.AbstractNodeExperiment;
import dev.beforehand.harness.Experiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.cli.options.ConditionOptions;
import dev.beforehand.harness.cli.options.ExecOptions;
import dev.beforehand.harness.cli.options.ExploreOptions;
import dev.beforehand.harness.cli.options.ProtocolOptions;
import dev.beforehand.harness.cli.options.RuntimeOptions;
import dev.beforehand.harness.cli.options.SearchOptions;
import dev.beforehand.harness.clocks.ClockExperiment;
import dev.beforehand.harness.exec.ExecExperiment;
import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.output.IndexRows;
import dev.beforehand.harness.output.OutcomeText;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Traits;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.SearchCoverage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code matrix}, which searches each protocol under each fault in turn. */
@Command(
    name = "matrix",
    description = "Runs protocols under each fault in turn, and shows which property fails where.")
final class MatrixCommand implements Callable<Integer>, SearchCommand {
  @Option(
      names = "--protocol",
      paramLabel = "P",
      split = ",",
      description =
          "A built-in protocol, or a class; may be repeated (default: all built-in ones).")
  private List<String> protocols = new ArrayList<>();

  @Option(
      names = "--faults",
      paramLabel = "F",
      split = ",",
      description = "The rows (default: none, and each fault).")
  private List<String> faults = new ArrayList<>();

  @Mixin private ProtocolOptions subject = new ProtocolOptions();
  @Mixin private ConditionOptions conditions = new ConditionOptions();
  @Mixin private SearchOptions search = new SearchOptions();
  @Mixin private RuntimeOptions runtime = new RuntimeOptions();
  @Mixin private ExecOptions exec = new ExecOptions();

  @Option(
      names = "--exhaustive",
      description = "Try every interleaving in place of random runs, as explore does.")
  private boolean exhaustive;

  @Mixin private ExploreOptions bounds = new ExploreOptions();
  @Mixin private CommandOutput output = new CommandOutput();

  private final long began = System.nanoTime();
  private final ObjIntConsumer<Experiment> beforeSearch;

  MatrixCommand() {
    this((experiment, search) -> {});
  }

  /** A command that shows each experiment, with its number, to {@code beforeSearch}. */
  MatrixCommand(ObjIntConsumer<Experiment> beforeSearch) {
    this.beforeSearch = beforeSearch;
  }

  @Override
  public Experiment experiment(int index) {
    List<String> rows = faults(FaultKind.simulated());
    return experimentOn(protocols().get(index / rows.size())).faults(rows.get(index % rows.size()));
  }

  private Experiment experimentOn(String protocol) {
    Experiment experiment =
        search.apply(conditions.apply(subject.experiment(protocol), subject.classes()));
    // A proof must not stand where a whole search finds a violation.
    return timed(exhaustive ? experiment : experiment.quick(), 1)
        .reportTo(output.folder())
        .runtime(runtime.runtime());
  }

  /** Gives a search its share of what is left of any time for the whole matrix. */
  private <E extends AbstractNodeExperiment<E>> E timed(E experiment, int cellsLeft) {
    bounds
        .maxTime()
        .filter(any -> !exhaustive)
        .ifPresent(
            all -> {
              long left = all.toNanos() - (System.nanoTime() - began);
              // A cell makes one run however late it is, unless no time at all was given.
              experiment.maxTime(
                  Duration.ofNanos(Math.max(Math.min(1, all.toNanos()), left / cellsLeft)));
            });
    return experiment;
  }

  @Override
  public Integer call() {
    if (bounds.anyGiven() && !exhaustive) {
      throw new InputException("the bounds and limits of exploring need --exhaustive");
    }
    Optional<ExecExperiment> program = exec.experiment(subject, search);
    // Everything that was named is looked up first, so that a typing error costs no search.
    if (program.isPresent()) {
      return tabulateOne(program.get(), faults(ExecSettings.FAULTS));
    }
    Optional<ClockExperiment> alone = subject.clockAlone(search);
    if (alone.isPresent()) {
      return tabulateOne(alone.get(), faults(ClockPlans.FAULTS));
    }
    return tabulate(
        protocols().stream().map(this::experimentOn).map(this::column).toList(),
        faults(FaultKind.simulated()));
  }

  private <E extends AbstractNodeExperiment<E>> int tabulateOne(E experiment, List<String> rows) {
    experiment.reportTo(output.folder());
    rows.forEach(experiment::faults);
    return tabulate(
        List.of((fault, cell, cells) -> timed(experiment, cells - cell).faults(fault).run()), rows);
  }

  /** What is tested in one column of the matrix. Its cells are numbered through all columns. */
  private interface Column {
    Report test(String fault, int cell, int cells);
  }

  private Column column(Experiment experiment) {
    int rows = faults(FaultKind.simulated()).size();
    return (fault, cell, cells) -> {
      beforeSearch.accept(timed(experiment, cells - cell).faults(fault), cell);
      if (!exhaustive) {
        return experiment.run();
      }
      try (ProgressLine line = ProgressLine.open("explore")) {
        return experiment.explore(
            bounds.exploration(rows).onProgress(now -> line.say(ExploreOptions.describe(now))));
      }
    };
  }

  private int tabulate(List<Column> columns, List<String> rows) {
    List<IndexRow> table = new ArrayList<>();
    Map<String, SearchCoverage> reached = new LinkedHashMap<>();
    Path index = null;
    int status = ExitStatus.HOLDS;
    int cells = columns.size() * rows.size();
    StringBuilder covered = new StringBuilder();
    try (ProgressLine line = ProgressLine.counting("cell", cells, null)) {
      for (Column column : columns) {
        for (String fault : rows) {
          Report report = column.test(fault, table.size(), cells);
          output.result(() -> JsonResult.of(report), () -> "");
          table.add(IndexRows.of(report.outcome(), any -> null, null));
          reached.merge(
              report.outcome().conditions().subject(),
              report.outcome().coverage(),
              SearchCoverage::plus);
          index = report.index();
          output.writeFailed(report.writeFailure());
          status = ExitStatus.worse(status, status(report.outcome()));
          String cell = report.outcome().conditions().subject() + " under " + fault;
          OutcomeText.coveredSeeds(report.outcome())
              .ifPresent(
                  seeds ->
                      covered
                          .append(TextReport.safe("Covered for " + cell + ": " + seeds))
                          .append('\n'));
          line.add(1);
        }
      }
    }
    output.text(TextReport.matrix(table));
    output.text(reached(reached) + covered);
    output.index(index);
    return status;
  }

  /** What the searches of each protocol reached, all faults together. */
  private static String reached(Map<String, SearchCoverage> coverages) {
    StringBuilder text = new StringBuilder();
    coverages.forEach(
        (subject, coverage) ->
            coverage
                .brief()
                .forEach(
                    (label, words) ->
                        text.append(TextReport.safe(label + " for " + subject + ": " + words))
                            .append('\n')));
    return text.isEmpty() ? "" : "\n" + text;
  }

  /** A failure that the protocol foretold is what the matrix is there to show, and no error. */
  private static int status(Outcome outcome) {
    if (outcome.hasUnexpectedFailure()) {
      return ExitStatus.VIOLATED;
    }
    boolean undecided =
        outcome.findings().values().stream().anyMatch(any -> any.verdict() == Verdict.UNKNOWN);
    return undecided ? ExitStatus.UNKNOWN : ExitStatus.HOLDS;
  }

  private List<String> protocols() {
    if (!protocols.isEmpty()) {
      return protocols;
    }
    // A protocol whose clients never stop is there for the model checker.
    return BuiltInCatalog.protocols().stream()
        .filter(
            item ->
                UserClassLoader.create(item.type(), Map.of()).traits().requests()
                    != Traits.UNBOUNDED)
        .map(BuiltInCatalog.Item::name)
        .toList();
  }

  private List<String> faults(Set<FaultKind> usual) {
    if (!faults.isEmpty()) {
      return faults.stream()
          .map(
              name ->
                  FaultKind.isAll(name)
                      ? FaultKind.ALL
                      : FaultKind.label(FaultKind.parse(List.of(name))))
          .toList();
    }
    return Stream.concat(
            Stream.of(FaultKind.NONE), usual.stream().sorted().map(FaultKind::toString))
        .toList();
  }
}
