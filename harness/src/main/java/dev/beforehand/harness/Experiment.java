package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.explore.ExplorationResult;
import dev.beforehand.explore.ModelChecker;
import dev.beforehand.explore.StateCondition;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.faults.Fault;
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
import dev.beforehand.harness.real.Runners;
import dev.beforehand.harness.replay.FailureReplayer;
import dev.beforehand.harness.replay.ReplayFile;
import dev.beforehand.harness.replay.ReplayJson;
import dev.beforehand.harness.search.Cluster;
import dev.beforehand.harness.search.ClusterSearch;
import dev.beforehand.harness.search.CounterexampleReplayer;
import dev.beforehand.harness.search.FailureRefiner;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.SearchSpace;
import dev.beforehand.harness.search.SeedSearch;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.clocks.LamportClock;
import dev.beforehand.reports.index.TestMethod;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A protocol, the conditions to run it under, and what to expect. {@link Beforehand#test} makes
 * one.
 */
public final class Experiment extends AbstractExperiment<Experiment, Report> {
  /** How many runs a simulated search of the default size tries. Longer runs get fewer. */
  public static final int DEFAULT_RUNS = SearchSpace.DEFAULT_RUNS;

  private final Object protocol;
  private Object clock = LamportClock.class;
  private final Map<String, String> parameters = new TreeMap<>();
  private List<Path> classpath = List.of();
  private @Nullable List<Fault> plan;
  private int nodes = 3;
  private boolean nodesGiven;
  private int crashes = 1;
  private @Nullable Integer requests;

  private Shard shard = Shard.ALL;
  private int threads = Runtime.getRuntime().availableProcessors();
  private @Nullable Cluster cluster;
  private boolean shrink = true;
  private Runtimes runtime = Runtimes.SIMULATOR;
  private Duration handlerLimit = Duration.ofSeconds(10);
  private LongConsumer progress = done -> {};

  private @Nullable Path liveHistory;
  private boolean alwaysReport;

  Experiment(Object protocol) {
    this.protocol = protocol;
  }

  /** The number of processes, not counting any {@code Traits.clients}. The default is 3. */
  public Experiment nodes(int count) {
    nodes = count;
    nodesGiven = true;
    return this;
  }

  /** How often each process requests. The default is the protocol's own, or else varies by seed. */
  public Experiment requests(int count) {
    requests = count;
    return this;
  }

  /** The kinds of fault that each run's plan is drawn from, such as {@code "loss"}. */
  public Experiment faults(String... names) {
    faults = FaultKind.parse(List.of(names));
    plan = null;
    return this;
  }

  /** One fault plan for all runs, in place of {@link #faults}. Seeds still vary the rest. */
  public Experiment plan(List<Fault> faultsOfEachRun) {
    plan = List.copyOf(faultsOfEachRun);
    faults = plan.stream().map(Fault::kind).collect(Collectors.toCollection(TreeSet::new));
    return this;
  }

  /** The most processes that the fault {@code crash} stops in one run. The default is 1. */
  public Experiment crashes(int count) {
    crashes = count;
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
    if (hasProperty(condition.name())) {
      throw new InputException("the name '" + condition.name() + "' is taken");
    }
    return property(condition);
  }

  /**
   * The jars and folders with your classes, for real processes and replay commands. By default,
   * those that the protocol and clock were loaded from.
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

  /** How long one call of a handler may take before it counts as endless. The default is 10 s. */
  public Experiment handlerLimit(Duration limit) {
    handlerLimit = limit;
    return this;
  }

  /** Hears now and then how many runs are done. */
  public Experiment onProgress(LongConsumer listener) {
    progress = listener;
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

  /** Whether a search that finds nothing gets a page too. The default is false. */
  public Experiment alwaysReport(boolean enabled) {
    alwaysReport = enabled;
    return this;
  }

  @Override
  protected Report runFor(List<Property> wanted) {
    TestTarget all = target(List.of(), List.of());
    TestTarget target =
        wanted.isEmpty() ? all : new TestTarget(all.subject(), wanted, handlerLimit);
    return report(target, search(target));
  }

  /** Tries every interleaving within the default bounds, and writes the reports. */
  public Report explore() {
    return explore(new Exploration());
  }

  /**
   * Tries every interleaving within these bounds, and writes the reports. The numbers of {@link
   * #nodes} and {@link #requests} are bounds too: if they are not given, they start at 3 and 1.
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
            faults,
            target.properties(),
            target.fencingIfTokens());
    ExplorationResult explored = ModelChecker.explore(question, settings, threads, handlerLimit);
    return report(target, new CounterexampleReplayer(target, faults).outcome(explored));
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

  /** How many runs {@link #search} makes at most. */
  public long plannedRuns() {
    return shard.size(runsOf(spaceOf(subject())));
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
    List<Property> judged =
        saved.isEmpty()
            ? judged(subject.traits().properties(), Checker::property)
            : judged(
                saved,
                name ->
                    FailureReplayer.explainIfMissing(
                        new UserClassLoader(classpath)
                            .savedProperty(name, judged(List.of(), Checker::property))));
    boolean fencingIfTokens =
        saved.isEmpty()
            && hasUsualProperties()
            && subject.traits().hasDefaultProperties()
            && !hasProperty(Checker.FENCING.name());
    TestTarget target = new TestTarget(subject, judged, handlerLimit, fencingIfTokens);
    for (StateCondition invariant : invariants) {
      target = target.with(invariant);
    }
    // A replay file lacks the properties of the user's own that its test did not judge.
    if (saved.isEmpty()) {
      subject.requireKnownNames(target.propertyNames());
    }
    return target;
  }

  private ProtocolUnderTest subject() {
    return ProtocolUnderTest.of(protocol, clock, parameters, classpath);
  }

  private int processes(ProtocolUnderTest subject) {
    return subject.traits().processes(nodes);
  }

  private SearchSpace spaceOf(ProtocolUnderTest subject) {
    return new SearchSpace(
        subject,
        new SearchSpace.Settings(
            processes(subject),
            requests,
            faults,
            plan,
            crashes,
            runtime.equals(Runtimes.SIMULATOR)),
        handlerLimit);
  }

  private long runsOf(SearchSpace space) {
    return runs != null ? runs : space.defaultRuns();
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
  SeedSearch simulatedSearch() {
    TestTarget target = target(List.of(), List.of());
    return seedSearch(target, spaceOf(target.subject()), open(target.subject()));
  }

  private Runner open(ProtocolUnderTest subject) {
    return Runners.open(
        runtime, subject, processes(subject), RealProcessRunner.Speed.SLOWED, out, liveHistory);
  }

  private SeedSearch seedSearch(TestTarget target, SearchSpace space, Runner runner) {
    long total = runsOf(space);
    return new SeedSearch(
        target, runner, space::scenario, seed + shard.start(total), shard.size(total));
  }

  private Outcome search(TestTarget target) {
    ProtocolUnderTest subject = target.subject();
    SearchSpace space = spaceOf(subject);
    long total = runsOf(space);
    boolean simulated = runtime.equals(Runtimes.SIMULATOR);

    VerdictAccumulator verdicts = null;
    try (Runner runner = open(subject)) {
      SeedSearch search = seedSearch(target, space, runner);
      verdicts =
          cluster == null
              ? search.run(simulated ? threads : 1, space.batch(), progress)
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
            target.conditions(faults, setup(space, total), TestMethod.SEARCH),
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
    return target.withExcuses(outcome, faults, last);
  }

  private String setup(SearchSpace space, long total) {
    List<String> parts = new ArrayList<>();
    parts.add(space.describeProcesses());
    parts.add(space.describeLoad());
    if (crashes > 1) {
      parts.add("up to " + crashes + " crashes");
    }
    if (plan != null) {
      parts.add("a given plan");
    }
    if (!runtime.equals(Runtimes.SIMULATOR)) {
      parts.add("runtime " + runtime.name());
    }
    parts.add(total == 1 ? "seed " + seed : "seeds " + seed + " to " + (seed + total - 1));
    return String.join(", ", parts);
  }
}
