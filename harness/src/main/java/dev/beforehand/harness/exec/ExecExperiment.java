package dev.beforehand.harness.exec;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.exec.ExecCoordinator;
import dev.beforehand.faults.exec.ExecFaultPlans;
import dev.beforehand.faults.exec.ExecRun;
import dev.beforehand.faults.exec.ExecSettings;
import dev.beforehand.harness.AbstractExperiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.HistoryFile;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.reports.index.TestMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program that speaks Maelstrom's protocol, the faults to put it under, and what to expect. By
 * default it makes 3 runs of 20 s with 3 nodes. A program that does not get as far as answering
 * {@code init} is an {@link InputException}; one that breaks the protocol later violates {@code
 * handlers}.
 *
 * <pre>{@code
 * ExecExperiment.of("python3 mutex.py", "lock").faults("delay", "pause").assertHolds();
 * }</pre>
 */
public final class ExecExperiment extends AbstractExperiment<ExecExperiment, Report> {
  private static final long DEFAULT_RUNS = 3;
  private static final Duration LEAST_DEFAULT_PATIENCE = Duration.ofSeconds(10);
  private static final int TITLE_CHARACTERS = 60;

  private final List<String> command;
  private final Workload<?> workload;
  private final String workloadName;
  private @Nullable List<Fault> plan;
  private int nodes = 3;
  private int crashes = 1;
  private Duration duration = Duration.ofSeconds(20);
  private @Nullable Duration patience;
  private boolean alwaysReport;
  private LongConsumer progress = done -> {};

  private ExecExperiment(List<String> command, Workload<?> workload, String workloadName) {
    this.command = List.copyOf(command);
    this.workload = workload;
    this.workloadName = workloadName;
  }

  /**
   * An experiment on the nodes that this command starts.
   *
   * @param command split into words at spaces outside quotes, and run with no shell
   * @param workload {@code lock}, {@code register} or {@code global-clock}
   */
  public static ExecExperiment of(String command, String workload) {
    String name = workload.strip().toLowerCase(Locale.ROOT);
    Workload<?> chosen =
        switch (name) {
          case "lock" -> Workloads.lock();
          case "register" -> Workloads.register("0", "1");
          case "global-clock" -> Workloads.globalClock();
          default ->
              throw InputException.unknown(
                  "workload", workload, List.of("lock", "register", "global-clock"));
        };
    return new ExecExperiment(CommandWords.split(command), chosen, name);
  }

  /** An experiment on a program with its arguments, under any workload, such as your own. */
  public static ExecExperiment of(List<String> command, Workload<?> workload) {
    return new ExecExperiment(command, workload, workload.getClass().getSimpleName());
  }

  /** The kinds of fault that each run's plan is drawn from: the simulator's, but for skew. */
  public ExecExperiment faults(String... names) {
    faults = supported(FaultKind.parse(List.of(names)));
    plan = null;
    return this;
  }

  /**
   * One fault plan for all runs, in place of {@link #faults}. Its times count from the first call
   * that succeeds.
   */
  public ExecExperiment plan(List<Fault> faultsOfEachRun) {
    faults =
        supported(
            faultsOfEachRun.stream()
                .map(Fault::kind)
                .collect(Collectors.toCollection(TreeSet::new)));
    plan = List.copyOf(faultsOfEachRun);
    return this;
  }

  /** The number of nodes. The default is 3. */
  public ExecExperiment nodes(int count) {
    nodes = count;
    return this;
  }

  /** The most nodes that the fault {@code crash} stops in one run. The default is 1. */
  public ExecExperiment crashes(int count) {
    crashes = count;
    return this;
  }

  /**
   * How long each run goes on from its first call that succeeds. Faults last up to a quarter of it.
   * The default is 20 s.
   */
  public ExecExperiment duration(Duration length) {
    duration = length;
    return this;
  }

  /**
   * How long with no fault and no success counts as stuck. A node has twice as long to answer
   * {@code init}. The default is half the duration, and at least 10 s.
   */
  public ExecExperiment patience(Duration limit) {
    patience = limit;
    return this;
  }

  /** Whether a test that finds nothing gets a page too. The default is false. */
  public ExecExperiment alwaysReport(boolean enabled) {
    alwaysReport = enabled;
    return this;
  }

  /** Hears after each run how many are done. */
  public ExecExperiment onProgress(LongConsumer listener) {
    progress = listener;
    return this;
  }

  /** How many runs it makes at most. */
  public long plannedRuns() {
    return Objects.requireNonNullElse(runs, DEFAULT_RUNS);
  }

  @Override
  protected Report runFor(List<Property> wanted) {
    ExecSettings settings = settings();
    String label = FaultKind.label(faults);
    ReportWriter writer =
        new ReportWriter(
            out,
            List.of("exec", command, label, describe(), String.valueOf(plan), names(wanted)),
            title() + "-" + label);
    ExecRun first = run(settings, seed, writer);
    List<Property> properties = properties(first, wanted);
    VerdictAccumulator verdicts = new VerdictAccumulator(properties);
    verdicts.requireContention();
    ExecRun made = first;
    String outage = "";
    try {
      for (long done = 1; ; done++) {
        long own = seed + done - 1;
        JudgedRun judged = ExecJudge.judge(made, properties, own);
        boolean isNewFailure =
            judged.result().findings().keySet().stream()
                .anyMatch(
                    name ->
                        judged.result().verdict(name) == Verdict.VIOLATED
                            && verdicts.failingRun(name) == null);
        verdicts.add(judged);
        if (outage.isEmpty() && made.outage() != null && !properties.contains(Checker.PROGRESS)) {
          outage = "; progress is not judged, but with seed " + own + " " + made.outage();
        }
        progress.accept(done);
        if (isNewFailure || done == plannedRuns()) {
          saveStderr(made, own, writer);
        }
        if (done == plannedRuns() || verdicts.isDecided(wanted.isEmpty() ? properties : wanted)) {
          break;
        }
        made = run(settings, own + 1, writer);
      }
    } catch (RuntimeException e) {
      verdicts.endEarly(e);
    }
    String setup = describe() + omissions(first, properties) + outage;
    writer.fact("Searched", setup).fact("Command", String.join(" ", command));
    Outcome.Conditions conditions =
        new Outcome.Conditions(String.join(" ", command), title(), label, setup, TestMethod.SEARCH);
    return writer.write(verdicts.outcome(conditions, faults), alwaysReport);
  }

  private ExecRun run(ExecSettings settings, long own, ReportWriter writer) {
    Map<String, @Nullable Object> about = new LinkedHashMap<>();
    about.put(HistoryFile.RECORDER, HistoryFile.BEFOREHAND);
    about.put("protocol", title());
    about.put("seed", own);
    List<Fault> ofRun =
        plan != null ? plan : new ExecFaultPlans(nodes, faults, crashes, duration).plan(own);
    ExecRun made =
        ExecCoordinator.run(
            settings,
            ofRun,
            own,
            new Header(List.of(), false, about).withPermits(Traits.of(workload).permits()));
    String error = made.history().ending().error();
    if (error != null && made.history().size() == 0) {
      List<Path> logs = saveStderr(made, own, writer);
      throw new InputException(
          error
              + (logs.isEmpty()
                  ? ""
                  : " (standard error is saved in " + logs.get(0).getParent() + ")"));
    }
    return made;
  }

  private static List<Path> saveStderr(ExecRun made, long own, ReportWriter writer) {
    List<Path> files = new ArrayList<>();
    made.stderr()
        .forEach(
            (node, bytes) -> {
              if (bytes.length > 0) {
                Stream.ofNullable(
                        writer.save("seed" + own + "-" + node, ".log", to -> to.write(bytes)))
                    .forEach(files::add);
              }
            });
    if (!files.isEmpty()) {
      writer.fact(
          "Standard error of seed " + own,
          files.stream()
              .map(file -> file.getFileName().toString())
              .collect(Collectors.joining(", ")));
    }
    return files;
  }

  /** What to judge. By default that is what the first run shows the nodes to offer. */
  private List<Property> properties(ExecRun first, List<Property> wanted) {
    List<String> usual = new ArrayList<>(workload.properties());
    usual.remove(Checker.CLOCK_CONDITION.name());
    if (first.unstamped() == null) {
      usual.add(0, Checker.CLOCK_CONDITION.name());
    }
    if (workload.timeout().isPresent()) {
      // Maelstrom lets a node refuse or ignore any call, and nodes are written to that.
      usual.remove(Checker.PROGRESS.name());
    }
    if (ExecJudge.hasTokens(first.history())) {
      usual.add(Checker.FENCING.name());
    }
    return Stream.concat(judged(usual, Checker::property).stream(), wanted.stream())
        .distinct()
        .map(property -> TestTarget.withModelOf(workload, property))
        .toList();
  }

  /** What the result must say was left out, or judged in a weaker way. */
  private static String omissions(ExecRun first, List<Property> judged) {
    String omissions = "";
    if (first.unstamped() != null && !judged.contains(Checker.CLOCK_CONDITION)) {
      omissions += "; clock-condition is not judged: " + first.unstamped();
    }
    if (first.history().header().timed() && judged.contains(Checker.EXCLUSION)) {
      omissions += "; holds are compared in real time";
    }
    return omissions;
  }

  private List<String> names(List<Property> wanted) {
    return Stream.concat(judged(List.of(), Checker::property).stream(), wanted.stream())
        .map(Property::name)
        .toList();
  }

  private ExecSettings settings() {
    ExecSettings settings =
        new ExecSettings(
            command,
            workload,
            nodes,
            duration,
            patience != null
                ? patience
                : Collections.max(List.of(LEAST_DEFAULT_PATIENCE, duration.dividedBy(2))));
    if (crashes < 1 || crashes > nodes) {
      throw new InputException("the number of crashes must be from 1 to the number of nodes");
    }
    for (Fault fault : Objects.requireNonNullElse(plan, List.<Fault>of())) {
      if (Stream.concat(Stream.of(fault.process(), fault.peer()), fault.group().stream())
          .anyMatch(node -> node >= nodes)) {
        throw new InputException(
            "a " + fault.kind() + " fault names a node beyond the " + nodes + " of the run");
      }
    }
    return settings;
  }

  private static Set<FaultKind> supported(Set<FaultKind> kinds) {
    for (FaultKind kind : kinds) {
      if (!ExecFaultPlans.SUPPORTED.contains(kind)) {
        throw new InputException(
            "the fault %s cannot be applied to a program; these can: %s"
                .formatted(kind, FaultKind.label(ExecFaultPlans.SUPPORTED)));
      }
    }
    return kinds;
  }

  /** The command, without the folders of its words. */
  private String title() {
    return TextFormat.clip(
        command.stream()
            .map(word -> word.substring(word.lastIndexOf('/') + 1))
            .collect(Collectors.joining(" ")),
        TITLE_CHARACTERS);
  }

  private String describe() {
    return "%s, workload %s, runs of %s%s%s, from seed %d"
        .formatted(
            TextFormat.count(nodes, "node"),
            workloadName,
            Durations.format(duration.toNanos()),
            crashes > 1 ? ", up to " + crashes + " crashes" : "",
            plan != null ? ", a given plan" : "",
            seed);
  }
}
