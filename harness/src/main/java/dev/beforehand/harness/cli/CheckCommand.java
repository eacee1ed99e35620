package dev.beforehand.harness.cli;

import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.OperationCoverage;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.linear.Linearizable;
import dev.beforehand.checker.readings.PropertyChoice;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.cli.options.ClasspathOption;
import dev.beforehand.harness.cli.options.InputOptions;
import dev.beforehand.harness.cli.options.ModelOptions;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.output.ShellCommands;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.histories.CheckOptions;
import dev.beforehand.histories.History;
import dev.beforehand.histories.Importer;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Permits;
import dev.beforehand.impl.Workload;
import dev.beforehand.reports.TextReport;
import dev.beforehand.workloads.WorkloadDefinition;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The command {@code check}, which judges recorded histories. */
@Command(name = "check", description = "Judges recorded histories, each file by itself.")
final class CheckCommand implements Callable<Integer> {
  private static final Set<String> OF_OUTPUT =
      Set.of("--json", "--out", "--no-report", "--always-report");

  private static final Pattern PERMITS = Pattern.compile("(?:(.+)=)?(\\d{1,9})");

  /** How holds are compared. */
  private enum HoldComparison {
    CAUSAL,
    TIMED
  }

  @CommandLine.Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "The histories, gzipped or not; - is standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--properties",
      paramLabel = "A",
      split = ",",
      description = "The properties to judge (default: the header's, or else all that apply).")
  private List<String> properties = new ArrayList<>();

  @Option(
      names = "--workload",
      paramLabel = "W",
      description = "Judge the properties of this workload: a name from `list`, or a class.")
  private @Nullable String workloadName;

  @Option(names = "--merge", description = "Take the files as the logs of one run.")
  private boolean merge;

  @Option(
      names = "--exclusion",
      paramLabel = "causal|timed",
      description = "Compare holds by happened-before or in real time, whatever the header says.")
  private @Nullable HoldComparison exclusion;

  @Option(
      names = "--permits",
      paramLabel = "N|KEY=N",
      split = ",",
      description =
          "How many holders each lock may have, or the lock of that key (default: the header's).")
  private List<String> permits = new ArrayList<>();

  @Option(names = "--always-report", description = "Write a page for a history that holds too.")
  private boolean alwaysReport;

  @Mixin private InputOptions input = new InputOptions();
  @Mixin private ModelOptions model = new ModelOptions();
  @Mixin private ClasspathOption classpath = new ClasspathOption();
  @Mixin private CommandOutput output = new CommandOutput();

  @Spec private @Nullable CommandSpec spec;

  private @Nullable Path index;
  private @Nullable Workload<?> workload;

  @Override
  public Integer call() {
    Importer importer = input.importer();
    CheckOptions given = input.options().overriddenBy(model.options());
    given = permits.isEmpty() ? given : given.withPermits(permits());
    CheckOptions options =
        exclusion == null ? given : given.withTimed(exclusion == HoldComparison.TIMED);
    workload = workloadName == null ? null : classpath.classes().workload(workloadName);
    List<Property> named = new ArrayList<>();
    properties.forEach(name -> named.add(classpath.classes().property(name, workload)));
    model
        .property(classpath.classes())
        .ifPresent(
            linearizable -> {
              named.replaceAll(any -> any instanceof Linearizable ? linearizable : any);
              if (!named.contains(linearizable)) {
                named.add(linearizable);
              }
            });
    int status = ExitStatus.HOLDS;
    for (List<Path> logs : merge ? List.of(files) : files.stream().map(List::of).toList()) {
      String file = logs.stream().map(Path::toString).collect(Collectors.joining(" + "));
      IntSupplier check =
          () ->
              importer.read(logs).stream()
                  .mapToInt(one -> guarded(file, () -> judge(file, one, logs, named, options)))
                  .reduce(ExitStatus.HOLDS, ExitStatus::worse);
      status = ExitStatus.worse(status, guarded(file, check));
    }
    output.index(index);
    return status;
  }

  private Permits permits() {
    Map<String, Integer> byKey = new HashMap<>();
    for (String text : permits) {
      Matcher given = PERMITS.matcher(text.strip());
      if (!given.matches() || (given.group(1) == null && permits.size() > 1)) {
        throw new InputException(
            "--permits takes one number, or a list such as pool=2,disks=3, not '"
                + String.join(",", permits)
                + "'");
      }
      int count = Integer.parseInt(given.group(2));
      if (given.group(1) == null) {
        return Permits.of(count);
      }
      byKey.put(given.group(1), count);
    }
    return Permits.of(byKey);
  }

  /** The exit status of one step, whose failure must not keep the others from being judged. */
  private int guarded(String file, IntSupplier step) {
    try {
      return step.getAsInt();
    } catch (InputException e) {
      output.error(String.valueOf(e.getMessage()));
      return ExitStatus.BAD_INPUT;
    } catch (OutOfMemoryError e) {
      output.result(
          () -> JsonResult.unknown(CommandOutput.outOfMemory()).put("file", file),
          () -> TextReport.safe(file) + ": unknown: " + CommandOutput.outOfMemory() + "\n");
      return ExitStatus.UNKNOWN;
    }
  }

  private int judge(
      String file,
      Importer.Execution execution,
      List<Path> logs,
      List<Property> given,
      CheckOptions options) {
    History history = execution.history().get().with(options);
    if (workload instanceof WorkloadDefinition<?> definition) {
      history = definition.interpret(history);
    }
    Analysis analysis = new Analysis(history);
    List<Property> named = given;
    if (workload != null) {
      named =
          given.isEmpty()
              ? PropertySelection.ofHistory(workload, analysis)
              : PropertySelection.of(given).withModelOf(workload).all();
    }
    Result result = result(analysis, named, given.isEmpty());
    String modelName = modelName(result, named);
    String part = execution.name().isEmpty() ? null : execution.name();
    Report report =
        ReportWriter.ofHistory(
            output.batch(),
            logs,
            part == null ? file : file + " (" + part + ")",
            result,
            command(logs),
            alwaysReport);

    output.result(
        () ->
            JsonResult.ofHistory(report, result)
                .put("file", file)
                .put("execution", part)
                .put("model", modelName)
                .put("reading", result.reading()),
        report::toString);
    index = report.index();
    output.writeFailed(report.writeFailure());
    return ExitStatus.of(result.verdict());
  }

  private static Result result(Analysis analysis, List<Property> named, boolean areOfWorkload) {
    if (named.isEmpty()) {
      return Checker.check(analysis.history());
    }
    Result result = Checker.check(analysis, named);
    Map<String, Finding> findings = new LinkedHashMap<>(result.findings());
    // To name a workload is not to choose to leave other operations out.
    OperationCoverage.finding(
            analysis, named, areOfWorkload ? PropertyChoice.HEADER : PropertyChoice.CALLER)
        .ifPresent(finding -> findings.put(Checker.OPERATIONS, finding));
    return new Result(analysis, findings, result.options());
  }

  private static @Nullable String modelName(Result result, List<Property> named) {
    if (!result.findings().containsKey(Linearizable.NAME)
        || result.analysis().operations().isEmpty()) {
      return null;
    }
    Linearizable property =
        named.stream()
            .filter(Linearizable.class::isInstance)
            .map(Linearizable.class::cast)
            .findFirst()
            .orElseGet(Linearizable::new);
    String saved = result.history().options().model();
    return saved != null && saved.equals(result.options().model())
        ? saved
        : property.modelFor(result.analysis()).name();
  }

  /** The command that judges these logs again in the same way. */
  private String command(List<Path> logs) {
    List<String> arguments = new ArrayList<>(List.of("check"));
    logs.forEach(
        log ->
            arguments.add(log.equals(Importer.STANDARD_INPUT) ? "-" : ShellCommands.argument(log)));
    CommandLine.ParseResult parsed = requireNonNull(spec).commandLine().getParseResult();
    for (OptionSpec option : parsed.matchedOptionsSet()) {
      String name = option.longestName();
      if (OF_OUTPUT.contains(name)) {
        continue;
      }
      if (option.arity().max() == 0) {
        arguments.add(name);
      } else {
        option.originalStringValues().forEach(value -> arguments.addAll(List.of(name, value)));
      }
    }
    return ShellCommands.beforehand(arguments);
  }
}
