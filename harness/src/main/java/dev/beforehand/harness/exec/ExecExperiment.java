package dev.beforehand.harness.exec;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.exec.ExecCoordinator;
import dev.beforehand.faults.exec.ExecRun;
import dev.beforehand.faults.exec.ExecSettings;
import dev.beforehand.faults.exec.Topology;
import dev.beforehand.harness.AbstractNodeExperiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.workloads.catalog.WorkloadCatalog;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program that speaks Maelstrom's protocol, the faults to put it under, and what to expect. By
 * default it makes 3 runs of 20 s with 3 nodes. A program that does not get as far as answering
 * {@code init} is an {@link InputException}; one that breaks the protocol later violates {@code
 * handlers}. The faults are the simulator's, but for skew. The times of a plan count from the first
 * call that succeeds.
 *
 * <pre>{@code
 * ExecExperiment.of("python3 mutex.py", "lock").faults("delay", "pause").assertHolds();
 * }</pre>
 */
public final class ExecExperiment extends AbstractNodeExperiment<ExecExperiment> {
  private static final long DEFAULT_RUNS = 3;
  private static final Duration LEAST_DEFAULT_PATIENCE = Duration.ofSeconds(10);
  private static final int TITLE_CHARACTERS = 60;

  private final List<String> command;
  private final Workload<?> workload;
  private Duration duration = Duration.ofSeconds(20);
  private @Nullable Duration patience;
  private OptionalDouble rate = OptionalDouble.empty();
  private OptionalInt concurrency = OptionalInt.empty();
  private Duration latency = Duration.ZERO;
  private Topology topology = Topology.GRID;

  private ExecExperiment(List<String> command, Workload<?> workload) {
    this.command = List.copyOf(command);
    this.workload = workload;
  }

  /**
   * An experiment on the nodes that this command starts.
   *
   * @param command split into words at spaces outside quotes, and run with no shell
   * @param workload the name of a built-in one, such as {@code lock}, or of a class
   */
  public static ExecExperiment of(String command, String workload) {
    return of(CommandWords.split(command), new UserClassLoader(List.of()).workload(workload));
  }

  /** An experiment on a program with its arguments, under any workload, such as your own. */
  public static ExecExperiment of(List<String> command, Workload<?> workload) {
    return new ExecExperiment(command, workload);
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

  @Override
  public ExecExperiment faults(String... names) {
    super.faults(names);
    faults = allFaults ? ExecSettings.FAULTS : faults;
    return this;
  }

  /** About how many calls all clients make in a second. The default depends on the workload. */
  public ExecExperiment rate(double callsPerSecond) {
    rate = OptionalDouble.of(callsPerSecond);
    return this;
  }

  /**
   * How many clients each node has, under a workload with a timeout. The default is 2, or 1 where
   * the nodes are to converge.
   */
  public ExecExperiment clientsPerNode(int count) {
    concurrency = OptionalInt.of(count);
    return this;
  }

  /** What each message takes between nodes, and to and from services. The default is 0. */
  public ExecExperiment latency(Duration oneWay) {
    latency = oneWay;
    return this;
  }

  /**
   * The neighbours that the nodes of a broadcast are told of: {@code grid}, which is the default,
   * {@code line}, {@code total}, {@code tree2}, {@code tree3} or {@code tree4}.
   */
  public ExecExperiment topology(String name) {
    if (!workload.wire().usesTopology()) {
      throw new InputException(
          "the workload " + WorkloadCatalog.nameOf(workload) + " has no topology");
    }
    topology = Topology.named(name);
    return this;
  }

  @Override
  protected Workload<?> workload() {
    return workload;
  }

  @Override
  public long plannedRuns() {
    return seeds().count();
  }

  private SeedRange seeds() {
    return SeedRange.requested(seed, runs, maxTime).orRuns(() -> DEFAULT_RUNS);
  }

  @Override
  protected Report runFor(List<Property> wanted) {
    ExecSettings settings = settings();
    String label = FaultKind.label(faults);
    PropertySelection properties =
        PropertySelection.choose(named(), added, this::usualProperties)
            .with(wanted)
            .withModelOf(workload);
    List<String> asked =
        Stream.of(named(), added.values(), wanted)
            .flatMap(Collection::stream)
            .map(Property::name)
            .toList();
    ReportWriter writer =
        new ReportWriter(
            out,
            List.of("exec", command, label, describe(), String.valueOf(plan), asked),
            title() + "-" + label);
    VerdictAccumulator verdicts = new VerdictAccumulator(properties);
    verdicts.requireContention();
    verdicts.stopOnceViolated(wanted);
    ProgramSearch search = new ProgramSearch(own -> run(settings, own), writer, verdicts, seeds());
    ProgressLine line = ProgressLine.open(title() + ", " + label);
    try (line) {
      search.run(progress);
    } catch (RuntimeException e) {
      verdicts.endEarly(e);
    }
    String setup = describe() + search.omissions();
    writer.fact("Searched", setup).fact("Command", String.join(" ", command));
    Outcome.Conditions conditions =
        new Outcome.Conditions(String.join(" ", command), title(), label, setup, TestMethod.SEARCH);
    return writer.write(search.annotated(verdicts.outcome(conditions, faults)), alwaysReport);
  }

  private ExecRun run(ExecSettings settings, long own) {
    return ExecCoordinator.run(
        settings,
        plan != null ? plan : settings.drawPlan(faults, crashes, own),
        own,
        ProtocolUnderTest.header(title(), Traits.of(workload), List.of(), own));
  }

  /**
   * The workload's properties. A program need not stamp its messages, and may under any workload.
   */
  private PropertySelection usualProperties() {
    PropertySelection usual =
        PropertySelection.ofWorkload(Traits.of(workload).withoutClock(), added);
    List<Property> all = new ArrayList<>(usual.all());
    Set<String> optional = new HashSet<>(usual.optional());
    all.add(0, Checker.CLOCK_CONDITION);
    optional.add(Checker.CLOCK_CONDITION.name());
    if (workload.timeout().isPresent()) {
      // Maelstrom lets a node refuse or ignore any call, and nodes are written to that.
      all.remove(Checker.PROGRESS);
    }
    return new PropertySelection(all, optional);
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
                : Collections.max(List.of(LEAST_DEFAULT_PATIENCE, duration.dividedBy(2))),
            rate,
            concurrency,
            latency,
            topology);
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

  @Override
  protected Set<FaultKind> supported(Set<FaultKind> kinds) {
    for (FaultKind kind : kinds) {
      if (!ExecSettings.FAULTS.contains(kind)) {
        throw new InputException(
            "the fault %s cannot be applied to a program; these can: %s"
                .formatted(kind, FaultKind.label(ExecSettings.FAULTS)));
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

  /** The settings that are not the default ones, each after a comma. */
  private String describeLoad() {
    return (rate.isPresent()
            ? ", "
                + BigDecimal.valueOf(rate.getAsDouble()).stripTrailingZeros().toPlainString()
                + " calls a second"
            : "")
        + (concurrency.isPresent()
            ? ", " + TextFormat.count(concurrency.getAsInt(), "client") + " for each node"
            : "")
        + (latency.isZero() ? "" : ", latency " + Durations.format(latency.toNanos()))
        + (topology == Topology.GRID ? "" : ", topology " + topology);
  }

  private String describe() {
    return "%s, workload %s, runs of %s%s, from seed %d"
        .formatted(
            TextFormat.count(nodes, "node"),
            WorkloadCatalog.nameOf(workload),
            Durations.format(duration.toNanos()),
            describeLoad() + describeFaults(),
            seeds().first());
  }
}
