package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.explore.ModelChecker;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.net.RealProcessRunner;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.harness.explore.ExplorationAdapter;
import dev.beforehand.harness.explore.Snapshot;
import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.real.Runners;
import dev.beforehand.harness.replay.ReplayFile;
import dev.beforehand.harness.replay.ReplayJson;
import dev.beforehand.harness.search.Cluster;
import dev.beforehand.harness.search.ClusterSearch;
import dev.beforehand.harness.search.ExhaustiveSearch;
import dev.beforehand.harness.search.FailureRefiner;
import dev.beforehand.harness.search.FailureReplayer;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.LaterRequests;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.ProtocolSearch;
import dev.beforehand.harness.search.SearchSpace;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.workloads.WorkloadProperties;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A protocol, the conditions to run it under, and what to expect. {@link Beforehand#test} makes
 * one.
 */
public final class Experiment extends AbstractNodeExperiment<Experiment> {
  /**
   * How many runs a simulated search of a small protocol tries by default. Longer runs get fewer,
   * and a protocol that recovers from faults in many ways gets more.
   */
  public static final int DEFAULT_RUNS = SearchSpace.DEFAULT_RUNS;

  private final Object protocol;
  private Object clock = LamportClock.class;
  private final Map<String, String> parameters = new TreeMap<>();
  private List<Path> classpath = List.of();
  private @Nullable Integer requests;

  private @Nullable Duration maxClockError;
  private Shard shard = Shard.ALL;
  private int threads = Runtime.getRuntime().availableProcessors();
  private @Nullable Cluster cluster;
  private boolean shrink = true;
  private boolean quick;
  private Runtimes runtime = Runtimes.SIMULATOR;
  private @Nullable Duration handlerLimit;
  private @Nullable Path liveHistory;

  Experiment(Object protocol) {
    this.protocol = protocol;
  }

  /** How often each process requests. The default is the protocol's own, or else varies by seed. */
  public Experiment requests(int count) {
    requests = count;
    return this;
  }

  /**
   * How far the fault {@code skew} may put a clock off, in place of the protocol's own {@code
   * Traits.maxClockError}. With neither, skew has no bound.
   */
  public Experiment maxClockError(Duration bound) {
    maxClockError = bound;
    return this;
  }

  /** A parameter for the protocol's constructor. */
  public Experiment set(String name, Object value) {
    parameters.put(
        name,
        value instanceof Duration time
            ? BigDecimal.valueOf(time.toNanos(), 9).stripTrailingZeros().toPlainString() + "s"
            : value.toString());
    return this;
  }

  /** A built-in clock, such as {@code vector}. The default is {@code lamport}. */
  public Experiment clock(String name) {
    clock =
        new UserClassLoader(List.of()).find("clock", name, Clock.class, BuiltInCatalog.clocks());
    return this;
  }

  /** A clock of your own. */
  public Experiment clock(Class<? extends Clock> type) {
    clock = type;
    return this;
  }

  /** A clock of your own. The command line and real processes need a class instead. */
  public Experiment clock(Clock instance) {
    clock = instance;
    return this;
  }

  /**
   * Something that must be true in every state, judged beside the properties. The simulator and the
   * model checker see the states; with real processes it is unknown. Many threads call the test at
   * once.
   *
   * @param type the class of the protocol's states
   */
  public <S> Experiment invariant(String name, Class<S> type, Predicate<Snapshot<S>> test) {
    return condition(ExplorationAdapter.condition(name, StateCondition.Kind.INVARIANT, type, test));
  }

  /**
   * Something that must be true in some state of some run, which shows that the test got that far.
   * It holds once it is reached, and is unknown if it never is. Otherwise it is like an {@link
   * #invariant}.
   */
  public <S> Experiment reachable(String name, Class<S> type, Predicate<Snapshot<S>> test) {
    return condition(ExplorationAdapter.condition(name, StateCondition.Kind.REACHABLE, type, test));
  }

  private Experiment condition(StateCondition condition) {
    requireFree(condition.name(), given().keySet());
    return property(condition);
  }

  private static void requireFree(String name, Collection<String> taken) {
    if (taken.contains(name)) {
      throw new InputException("the name '" + name + "' is taken");
    }
  }

  /**
   * The jars and folders with your classes, for real processes and replay commands. By default,
   * those that the protocol and clock were loaded from, and for mutable nodes this JVM's class
   * path.
   */
  public Experiment classpath(List<Path> entries) {
    classpath = List.copyOf(entries);
    return this;
  }

  /** Tries only this part of the seeds. */
  public Experiment shard(Shard part) {
    shard = part;
    return this;
  }

  /** How many threads search. The default is all cores; the outcome is the same for any. */
  public Experiment threads(int count) {
    if (count < 1 || count > 1024) {
      throw new InputException("the number of threads must be from 1 to 1024");
    }
    threads = count;
    return this;
  }

  /**
   * Keeps the default number of runs as low as that of a cell of {@code matrix}. Bugs that take
   * several well-timed faults are then often missed.
   */
  public Experiment quick() {
    quick = true;
    return this;
  }

  /** Whether simulated failures are shrunk. The default is true. */
  public Experiment shrink(boolean enabled) {
    shrink = enabled;
    return this;
  }

  /** Where the protocol runs. The default is the simulator. */
  public Experiment runtime(Runtimes where) {
    runtime = where;
    return this;
  }

  /**
   * How long one call of a handler may take before it counts as endless. The default is 10 s, and 2
   * minutes for threaded nodes, whose first step loads and rewrites their libraries.
   */
  public Experiment handlerLimit(Duration limit) {
    handlerLimit = limit;
    return this;
  }

  /**
   * The file that real runs write their history to as they go. By default it is in the folder for
   * reports.
   */
  public Experiment liveHistory(@Nullable Path file) {
    liveHistory = file;
    return this;
  }

  @Override
  protected Report runFor(List<Property> wanted) {
    TestTarget all = target(List.of(), List.of());
    TestTarget target =
        wanted.isEmpty()
            ? all
            : new TestTarget(all.subject(), PropertySelection.of(wanted), all.handlerLimit());
    return report(target, search(target));
  }

  /** Tries every interleaving within the default bounds, and writes the reports. */
  public Report explore() {
    return explore(new Exploration());
  }

  /**
   * Makes the runs of {@link #run}, then tries every interleaving within these bounds, and writes
   * the reports. The numbers of {@link #nodes} and {@link #requests} are bounds too: if they are
   * not given, they start at 3 and 1.
   */
  public Report explore(Exploration bounds) {
    if (subject().isMutable()) {
      throw new InputException(
          "cannot explore %s: its nodes are mutable objects, and the model checker must compare states and go back to earlier ones. Use run"
              .formatted(subject().title()));
    }
    if (plan != null || crashes != 1 || !runtime.equals(Runtimes.SIMULATOR)) {
      throw new InputException(
          "exploring takes no plan, runtime or number of crashes: it has a bound on all faults");
    }
    OutputFolder.requireUsable(out);
    ExplorationSettings settings =
        ExplorationAdapter.settingsOf(bounds, nodesGiven ? processes(subject()) : null, requests);
    TestTarget target = target(List.of(), ExplorationAdapter.invariantsOf(bounds));
    ModelChecker.Question question =
        new ModelChecker.Question(
            target.subject().step(processes(target.subject())),
            faultKinds(),
            target.properties().required(),
            target.properties().optional().contains(Checker.FENCING.name()));
    // Only the model checker can take clients that never stop.
    SearchSpace space =
        spaceOf(target.subject(), Objects.equals(requests, Traits.UNBOUNDED) ? null : requests);
    return report(
        target,
        new ExhaustiveSearch(target, question, settings)
            .run(
                () -> search(target, space, seeds -> seeds.within(settings.maxTime())),
                ExplorationAdapter.hasBudget(bounds),
                threads));
  }

  /** Runs a saved failure again, exactly, on this protocol as it is now. */
  public Report replay(Path file) {
    return replay(ReplayJson.read(file));
  }

  /** Like {@link #replay(Path)}, for the content of a replay file, such as a test's resource. */
  public Report replay(byte[] content) {
    return replay(ReplayJson.parse("the replay file", content));
  }

  private Report replay(ReplayFile saved) {
    OutputFolder.requireUsable(out);
    TestTarget target = target(saved.properties(), List.of());
    return report(target, FailureReplayer.replay(target, saved.toSchedule()));
  }

  /** Runs the search and writes no report. */
  public Outcome search() {
    return search(target(List.of(), List.of()));
  }

  @Override
  public long plannedRuns() {
    return seedsOf(spaceOf(subject())).count();
  }

  private Report report(TestTarget target, Outcome outcome) {
    return ReportWriter.forProtocol(out, target.subject(), outcome, shard)
        .write(outcome, alwaysReport);
  }

  /**
   * The protocol with the properties to judge, which by default are those of a replay file, or else
   * its own.
   */
  private TestTarget target(List<String> saved, List<StateCondition> invariants) {
    ProtocolUnderTest subject = subject();
    PropertySelection judged =
        PropertySelection.choose(
            named(),
            added,
            () ->
                saved.isEmpty()
                    ? PropertySelection.ofWorkload(subject.traits(), added)
                    : PropertySelection.of(
                        saved.stream().map(name -> savedProperty(subject, name)).toList()));
    // A condition may share its name with a built-in property that this workload has no use for.
    List<String> reserved = new ArrayList<>(subject.traits().workload().properties());
    named().stream().filter(Checker.builtIn()::contains).map(Property::name).forEach(reserved::add);
    if (subject.traits().isLock()) {
      reserved.addAll(List.of(Checker.FENCING.name(), Checker.ORDER.name()));
    }
    Stream.concat(added.values().stream(), invariants.stream())
        .filter(StateCondition.class::isInstance)
        .forEach(condition -> requireFree(condition.name().toLowerCase(Locale.ROOT), reserved));
    for (StateCondition invariant : invariants) {
      requireFree(invariant.name(), PropertySelection.names(judged.required()));
      judged = judged.with(List.of(invariant));
    }
    // A replay file lacks the properties of the user's own that its test did not judge.
    if (saved.isEmpty()) {
      subject.requireKnownNames(PropertySelection.names(judged.all()));
    }
    return new TestTarget(subject, judged, handlerLimitOf(subject));
  }

  private Duration handlerLimitOf(ProtocolUnderTest subject) {
    return handlerLimit != null
        ? handlerLimit
        : Duration.ofSeconds(subject.traits().isThreaded() ? 120 : 10);
  }

  private Property savedProperty(ProtocolUnderTest subject, String name) {
    if (added.containsKey(name)) {
      return added.get(name);
    }
    return WorkloadProperties.own(subject.traits().workload(), name)
        .orElseGet(() -> new UserClassLoader(classpath).savedProperty(name, added.values()));
  }

  @Override
  protected Workload<?> workload() {
    return subject().traits().workload();
  }

  private ProtocolUnderTest subject() {
    return ProtocolUnderTest.of(protocol, clock, parameters, classpath)
        .withMaxClockError(maxClockError);
  }

  /** The kinds of fault, with {@code all} spelt out for this protocol, runtime and properties. */
  private Set<FaultKind> faultKinds() {
    if (!allFaults) {
      return faults;
    }
    TestTarget target = target(List.of(), List.of());
    Set<FaultKind> kinds =
        target
            .subject()
            .survivable(
                runtime.equals(Runtimes.SIMULATOR)
                    ? FaultKind.simulated()
                    : EnumSet.allOf(FaultKind.class),
                PropertySelection.names(target.properties().all()));
    kinds.addAll(faults);
    return kinds;
  }

  private int processes(ProtocolUnderTest subject) {
    return subject.traits().processes(nodes);
  }

  private SearchSpace spaceOf(ProtocolUnderTest subject) {
    return spaceOf(subject, requests);
  }

  private SearchSpace spaceOf(ProtocolUnderTest subject, @Nullable Integer requestsEach) {
    return new SearchSpace(
        subject,
        new SearchSpace.Settings(
            processes(subject),
            requestsEach,
            faultKinds(),
            plan,
            crashes,
            runtime.equals(Runtimes.SIMULATOR)),
        handlerLimitOf(subject));
  }

  /** This shard's seeds. With only a limit of time, each shard has more than it can use. */
  private SeedRange seedsOf(SearchSpace space) {
    SeedRange all = SeedRange.requested(seed, runs, maxTime).orRuns(() -> space.defaultRuns(quick));
    Long total = all.runs();
    return total == null
        ? new SeedRange(all.first() + (shard.index() - 1) * SeedRange.NO_LIMIT, null, all.maxTime())
        : new SeedRange(all.first() + shard.start(total), shard.size(total), all.maxTime());
  }

  /** Leaves the runs to a cluster. The runtime must have been chosen. */
  void cluster(Cluster machines) {
    if (!runtime.equals(Runtimes.SIMULATOR)) {
      throw new InputException(
          "the runtime " + runtime.name() + " is not for a cluster; only the simulator runs there");
    }
    cluster = machines;
  }

  /** The runs that {@link #run} makes in the simulator. */
  ProtocolSearch simulatedSearch() {
    TestTarget target = target(List.of(), List.of());
    SearchSpace space = spaceOf(target.subject());
    return new ProtocolSearch(target, open(target.subject()), space, seedsOf(space));
  }

  private Runner open(ProtocolUnderTest subject) {
    return Runners.open(
        runtime, subject, processes(subject), RealProcessRunner.Speed.SLOWED, out, liveHistory);
  }

  private Outcome search(TestTarget target) {
    return search(target, spaceOf(target.subject()), seeds -> seeds);
  }

  private Outcome search(TestTarget target, SearchSpace space, UnaryOperator<SeedRange> limit) {
    return ProgressLine.during(
        target.subject().title(), () -> searchAndRefine(target, space, limit));
  }

  private Outcome searchAndRefine(
      TestTarget target, SearchSpace space, UnaryOperator<SeedRange> limit) {
    ProtocolUnderTest subject = target.subject();
    boolean simulated = runtime.equals(Runtimes.SIMULATOR);

    VerdictAccumulator verdicts = null;
    try (Runner runner = open(subject)) {
      ProtocolSearch search =
          new ProtocolSearch(target, runner, space, limit.apply(seedsOf(space)));
      // If a pilot run hangs, that is the outcome, and nothing is left for a cluster to do.
      verdicts =
          cluster == null || space.fit().isPresent()
              ? search.run(simulated ? threads : 1, progress)
              : ClusterSearch.run(search, cluster, space.batch(), progress);
    } catch (RuntimeException e) {
      if (verdicts == null) {
        throw e;
      }
      // The runtime could not be stopped, which must not hide what it found.
      verdicts.endEarly(e);
    }
    Outcome outcome =
        verdicts.outcome(
            target.conditions(faultKinds(), setup(space), TestMethod.SEARCH),
            // Only a fault that was named must take effect, and not each of all.
            faults,
            (property, run) ->
                simulated && run.seed() != null
                    ? FailureRefiner.refine(
                        target, property, run, space.scenario(run.seed()), shrink)
                    : target.failure(property, run, null));
    Result last = outcome.failures().isEmpty() ? outcome.lastRun() : null;
    JudgedRun shown = verdicts.runToShow();
    if (last != null && simulated && alwaysReport && shown != null && shown.seed() != null) {
      last =
          FailureRefiner.runWithStates(target, space.scenario(shown.seed()), shown.seed()).result();
    }
    return target.withExcuses(
        LaterRequests.noteIn(outcome, space, subject.traits()), faultKinds(), last);
  }

  private String describeClockError() {
    return subject()
        .traits()
        .maxClockError()
        .filter(any -> plan == null && faultKinds().contains(FaultKind.SKEW))
        .map(bound -> ", clocks off by up to " + Durations.format(bound.toNanos()))
        .orElse("");
  }

  private String setup(SearchSpace space) {
    return space.describeProcesses()
        + ", "
        + space.describeLoad()
        + describeFaults()
        + describeClockError()
        + (runtime.equals(Runtimes.SIMULATOR) ? "" : ", runtime " + runtime.name())
        + ", "
        + SeedRange.requested(seed, runs, maxTime).describe();
  }
}
