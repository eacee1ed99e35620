package dev.beforehand.harness.clocks;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.clocks.ClockPlans;
import dev.beforehand.faults.clocks.ClockSimulator;
import dev.beforehand.faults.clocks.ClockSubject;
import dev.beforehand.harness.AbstractNodeExperiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.load.ClockUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.replay.ClockReplayFile;
import dev.beforehand.harness.replay.ReplayJson;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Workload;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.workloads.uniqueids.UniqueIds;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/**
 * A clock or an id generator, tested by itself and unchanged: under bursts, racing threads, late
 * messages and, unless other faults are named, {@code skew} and {@code restart}. A clock is judged
 * for {@code clock-condition}, a generator for {@code unique} and {@code monotonic}, and either for
 * {@code near-time} if it tells a time. There are 3 processes, or 1 for a generator that is not
 * told its process's number.
 *
 * <pre>{@code
 * ClockExperiment.ofIds("snowflake", process -> new Snowflake(process, 1)::nextId).assertHolds();
 * }</pre>
 */
public final class ClockExperiment extends AbstractNodeExperiment<ClockExperiment> {
  // Ten of them have the longest burst.
  private static final long DEFAULT_RUNS = 640;
  // Ids often have 4 or 5 bits for their node, and more processes find no more.
  private static final int MAX_NODES = 16;

  /** Makes the generator of a process, at each of its starts. */
  public interface GeneratorFactory
      extends IntFunction<Supplier<? extends Comparable<?>>>, Serializable {}

  private ClockUnderTest clock;
  private boolean shrink = true;

  private ClockExperiment(ClockUnderTest clock) {
    this.clock = clock;
    this.faults = ClockPlans.FAULTS;
    this.nodes = clock.subject().isGenerator() && !clock.subject().knowsItsProcess() ? 1 : nodes;
  }

  /**
   * An experiment on a {@link Clock}, a {@code MutableClock}, or a {@link Supplier} of {@link
   * Comparable} ids. The last two are constructed with nothing, the process's number, a {@code
   * Store}, or both.
   */
  public static ClockExperiment of(Class<?> type) {
    return new ClockExperiment(ClockUnderTest.of(type));
  }

  /** An experiment on an instance. The command line needs a class instead. */
  public static ClockExperiment of(Clock instance) {
    return new ClockExperiment(
        ClockUnderTest.unloadable(instance.getClass().getName(), ClockSubject.of(instance)));
  }

  /** An experiment on a built-in clock, such as {@code hybrid}. */
  public static ClockExperiment of(String name) {
    return of(ClockUnderTest.find(name, new UserClassLoader(List.of())));
  }

  /** An experiment on id generators, which reports call by this name. */
  public static ClockExperiment ofIds(String name, GeneratorFactory generators) {
    return new ClockExperiment(
        ClockUnderTest.unloadable(name, ClockSubject.ofGenerators(generators)));
  }

  /** The jars and folders with your classes, for replay commands. By default, this JVM's. */
  public ClockExperiment classpath(List<Path> entries) {
    clock =
        entries.isEmpty()
            ? clock
            : new ClockUnderTest(
                clock.name(), clock.subject(), List.copyOf(entries), clock.loadable());
    return this;
  }

  /** Whether failures are shrunk. The default is true. */
  public ClockExperiment shrink(boolean enabled) {
    shrink = enabled;
    return this;
  }

  @Override
  public long plannedRuns() {
    return seeds().count();
  }

  private SeedRange seeds() {
    return SeedRange.requested(seed, runs, maxTime).orRuns(() -> DEFAULT_RUNS);
  }

  @Override
  protected Workload<?> workload() {
    return new UniqueIds();
  }

  @Override
  protected Set<FaultKind> supported(Set<FaultKind> kinds) {
    for (FaultKind kind : kinds) {
      if (!ClockPlans.FAULTS.contains(kind)) {
        throw new InputException(
            "the fault %s cannot be applied to a clock by itself; these can: %s. Late messages and threads that are held up are in every test"
                .formatted(kind, FaultKind.label(ClockPlans.FAULTS)));
      }
    }
    return kinds;
  }

  @Override
  protected Report runFor(List<Property> wanted) {
    if (plan != null || crashes != 1) {
      throw new InputException("a test of a clock takes no plan or number of crashes");
    }
    if (nodes < 1 || nodes > MAX_NODES) {
      throw new InputException("the number of processes must be from 1 to " + MAX_NODES);
    }
    VerdictAccumulator verdicts =
        new VerdictAccumulator(
            wanted.isEmpty()
                ? PropertySelection.choose(named(), added, this::usualProperties)
                : PropertySelection.of(wanted));
    ClockSimulator simulator = new ClockSimulator(clock.subject(), nodes);
    Set<FaultKind> kinds = new TreeSet<>(faults);
    if (allFaults) {
      kinds.addAll(simulator.toleratesSkew() ? ClockPlans.FAULTS : Set.of(FaultKind.RESTART));
    }
    ClockPlans plans = new ClockPlans(nodes, kinds, nodes > 1 && !clock.subject().isGenerator());
    ClockSearch search = new ClockSearch(clock, simulator, plans::generate, verdicts, seeds());
    search.run(progress);
    String setup = TextFormat.count(nodes, "process") + ", " + seeds().describe();
    return report(search, verdicts, kinds, setup, TestMethod.SEARCH);
  }

  private PropertySelection usualProperties() {
    return PropertySelection.of(
            clock.subject().isGenerator()
                ? List.of(Checker.property("unique"), Checker.MONOTONIC)
                : List.of(Checker.CLOCK_CONDITION))
        .withOptional(Checker.NEAR_TIME);
  }

  /** Runs a saved failure again, exactly, on this clock as it is now. */
  public Report replay(Path file) {
    return replay(ReplayJson.parseClock(file.toString(), ReplayJson.bytesOf(file)));
  }

  /** Like {@link #replay(Path)}, for the content of a replay file, such as a test's resource. */
  public Report replay(byte[] content) {
    return replay(ReplayJson.parseClock("the replay file", content));
  }

  private Report replay(ClockReplayFile saved) {
    OutputFolder.requireUsable(out);
    UserClassLoader classes = new UserClassLoader(clock.classpath());
    VerdictAccumulator verdicts =
        new VerdictAccumulator(
            PropertySelection.choose(
                named(),
                added,
                () ->
                    saved.properties().isEmpty()
                        ? usualProperties()
                        : PropertySelection.of(
                            saved.properties().stream()
                                .map(name -> classes.savedProperty(name, added.values()))
                                .toList())));
    ClockSearch search =
        new ClockSearch(
            clock,
            new ClockSimulator(clock.subject(), saved.nodes()),
            any -> saved.toPlan(),
            verdicts,
            new SeedRange(0, 1L, null));
    search.run(progress);
    Set<FaultKind> applied = EnumSet.copyOf(ClockPlans.FAULTS);
    applied.removeIf(kind -> !verdicts.coverage().faults().containsKey(kind.toString()));
    return report(search, verdicts, applied, "replayed", TestMethod.REPLAY);
  }

  private Report report(
      ClockSearch search,
      VerdictAccumulator verdicts,
      Set<FaultKind> kinds,
      String setup,
      TestMethod method) {
    String label = FaultKind.label(kinds);
    boolean searched = method == TestMethod.SEARCH;
    Outcome found =
        verdicts.outcome(
            new Outcome.Conditions(clock.name(), clock.title(), label, setup, method),
            kinds,
            (property, run) -> search.failure(property, run, searched, shrink));
    Map<String, Finding> findings = new LinkedHashMap<>(found.findings());
    // What "holds" is worth depends on these figures, so the first such verdict has them.
    findings.entrySet().stream()
        .filter(entry -> entry.getValue().verdict() == Verdict.HOLDS)
        .findFirst()
        .ifPresent(
            entry ->
                entry.setValue(
                    new Finding(
                        Verdict.HOLDS,
                        List.of(),
                        0,
                        entry.getValue().reason() + "; " + search.describeCalls())));
    // Only a clock that states an assumption has said what to expect of it.
    Map<String, List<String>> excuses = new HashMap<>();
    found.failures().stream()
        .filter(failure -> !failure.excuses().isEmpty())
        .forEach(failure -> excuses.put(failure.property(), failure.excuses()));
    Outcome outcome =
        new Outcome(
            found.conditions(),
            findings,
            found.failures(),
            excuses,
            found.coverage(),
            found.lastRun(),
            found.stats());
    List<?> identity =
        List.of(
            "clock",
            clock.name(),
            label,
            setup,
            PropertySelection.names(verdicts.selection().all()));
    return new ReportWriter(
            out, identity, clock.title() + "-" + label + (searched ? "" : "-replayed"))
        .replaying(clock)
        .fact("Searched", setup)
        .fact("Tried", search.describeCalls())
        .write(outcome, alwaysReport);
  }
}
