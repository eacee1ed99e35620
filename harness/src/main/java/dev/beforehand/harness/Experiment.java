package dev.beforehand.harness;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.explore.ExplorationResult;
import dev.beforehand.explore.ModelChecker;
import dev.beforehand.explore.system.ExplorationScope;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.net.RealProcessRunner;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.explore.Exploration;
import dev.beforehand.harness.load.BuiltInCatalog;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.load.UserClassLoader;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.real.LiveHistoryRunner;
import dev.beforehand.harness.replay.ReplayFile;
import dev.beforehand.harness.search.CounterexampleReplayer;
import dev.beforehand.harness.search.SearchOutcomes;
import dev.beforehand.harness.search.SeedSearch;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.clocks.LamportClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A protocol, the conditions to run it under, and what to expect. Each setting changes this object
 * and returns it; one of the last few methods runs it. It needs no test framework: a failed
 * expectation is an {@link AssertionError}, and a wrong setting an {@link InputException}.
 */
public final class Experiment {
  /** How many runs a simulated search of the default size tries. Longer runs get fewer. */
  public static final int DEFAULT_RUNS = 3000;

  private static final int DEFAULT_RUNS_OF_A_PLAN = 50;
  private static final int DEFAULT_REAL_RUNS = 20;

  private final Object protocol;
  private Object clock = LamportClock.class;
  private final Map<String, String> parameters = new TreeMap<>();
  private final List<Property> named = new ArrayList<>();
  private final List<Property> added = new ArrayList<>();
  private Set<FaultKind> faults = Set.of();
  private @Nullable List<Fault> plan;
  private int nodes = 3;
  private int crashes = 1;
  private @Nullable Integer requests;
  private @Nullable Long runs;
  private long seed = 1;
  private Shard shard = Shard.ALL;
  private int threads = Runtime.getRuntime().availableProcessors();
  private boolean shrink = true;
  private Runtimes runtime = Runtimes.SIMULATOR;
  private Duration handlerLimit = Duration.ofSeconds(10);
  private LongConsumer progress = done -> {};
  private @Nullable Path out = Path.of(System.getProperty("beforehand.out", "target/beforehand"));
  private @Nullable Path liveHistory;
  private boolean alwaysReport;

  Experiment(Object protocol) {
    this.protocol = protocol;
  }

  /** The number of processes. The default is 3. */
  public Experiment nodes(int count) {
    nodes = count;
    return this;
  }

  /** How often each process requests. The default is the protocol's own, most often 3. */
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
        name, value instanceof Duration time ? time.toNanos() / 1000 + "us" : value.toString());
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

  /** The built-in properties to judge, in place of the protocol's default ones. */
  public Experiment properties(String... names) {
    return properties(Arrays.stream(names).map(Checker::property).toList());
  }

  /** The properties to judge, in place of the protocol's default ones. */
  public Experiment properties(List<Property> properties) {
    named.clear();
    named.addAll(properties);
    return this;
  }

  /** A property of your own, to judge beside the others. */
  public Experiment property(Property property) {
    added.add(property);
    return this;
  }

  /** The first seed. The default is 1, so that a test does the same every time. */
  public Experiment seed(long first) {
    seed = first;
    return this;
  }

  /** How many seeds to try, over all shards. */
  public Experiment runs(long count) {
    if (count < 1) {
      throw new InputException("the number of runs must be at least 1");
    }
    runs = count;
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
   * The folder for reports, or null for none. The default is the system property {@code
   * beforehand.out}, or else {@code target/beforehand}.
   */
  public Experiment reportTo(@Nullable Path folder) {
    out = folder;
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

  /** Runs the search and writes its reports, whatever it finds. */
  public Report run() {
    return publish(search());
  }

  /** Runs the search, and fails with the story of any violation, or the reason for any doubt. */
  public Report assertHolds() {
    return run().assertHolds();
  }

  /** Runs the search for this property alone, and fails unless it finds a violation. */
  public Report assertViolates(String property) {
    Property wanted =
        Stream.concat(added.stream(), named.stream())
            .filter(any -> any.name().equals(property))
            .findFirst()
            .orElseGet(() -> property.equals(Checker.HANDLERS) ? null : Checker.property(property));
    TestTarget target = trial();
    TestTarget narrowed =
        wanted == null ? target : new TestTarget(target.subject(), List.of(wanted), handlerLimit);
    return publish(search(narrowed)).assertViolates(wanted == null ? property : wanted.name());
  }

  /** Tries every interleaving within the default bounds, and writes the reports. */
  public Report explore() {
    return explore(new Exploration());
  }

  /**
   * Tries every interleaving within these bounds, and writes the reports. Each process requests
   * once, unless {@link #requests} says otherwise or the protocol's clients never stop.
   */
  public Report explore(Exploration bounds) {
    if (plan != null || crashes != 1 || !runtime.equals(Runtimes.SIMULATOR)) {
      throw new InputException(
          "exploring takes no plan, runtime or number of crashes: it has a bound on all faults");
    }
    TestTarget target = trial();
    int usual = target.subject().traits().requests() == Traits.UNBOUNDED ? Traits.UNBOUNDED : 1;
    ExplorationScope scope =
        new ExplorationScope(
            target.subject().step(nodes), requests != null ? requests : usual, faults, bounds);
    ExplorationResult survey =
        ModelChecker.explore(scope, target.properties(), threads, handlerLimit);
    return publish(new CounterexampleReplayer(target, nodes, faults).outcome(survey));
  }

  /** Runs a saved failure again, exactly, on this protocol as it is now. */
  public Report replay(Path file) {
    ReplayFile saved = ReplayFile.read(file);
    return publish(saved.run(trial(saved.properties())));
  }

  /** Runs the search and writes no report. */
  public Outcome search() {
    return search(trial());
  }

  /** How many runs {@link #search} makes at most. */
  public long plannedRuns() {
    return shard.size(runsOf(trial().subject()));
  }

  /** Writes the reports of an outcome where this experiment's go. */
  public Report publish(Outcome outcome) {
    return Report.of(outcome, out == null ? null : new OutputFolder(out), shard, alwaysReport);
  }

  TestTarget trial() {
    return trial(List.of());
  }

  private TestTarget trial(List<String> saved) {
    ProtocolUnderTest subject = subject();
    Map<String, Property> all = new LinkedHashMap<>();
    Map<String, Property> own = new LinkedHashMap<>();
    added.forEach(property -> own.put(property.name(), property));
    named.forEach(property -> all.put(property.name(), property));
    if (named.isEmpty()) {
      for (String name : saved.isEmpty() ? subject.traits().properties() : saved) {
        Property builtIn =
            saved.isEmpty() && !own.containsKey(name)
                ? Checker.property(name)
                : Checker.listed(name);
        all.put(builtIn.name(), builtIn);
      }
    }
    all.putAll(own);
    return new TestTarget(subject, List.copyOf(all.values()), handlerLimit);
  }

  private ProtocolUnderTest subject() {
    if (!(protocol instanceof ProtocolUnderTest made)) {
      return ProtocolUnderTest.of(protocol, clock, parameters, List.of());
    }
    if (clock != LamportClock.class || !parameters.isEmpty()) {
      throw new InputException("a subject that is already made has its own clock and parameters");
    }
    return made;
  }

  private int requestsOf(ProtocolUnderTest subject) {
    int own = subject.traits().requests();
    return requests != null ? requests : own == Traits.UNBOUNDED ? Traits.lock().requests() : own;
  }

  private long runsOf(ProtocolUnderTest subject) {
    if (runs != null) {
      return runs;
    }
    if (!runtime.equals(Runtimes.SIMULATOR)) {
      return DEFAULT_REAL_RUNS;
    }
    long most = plan != null ? DEFAULT_RUNS_OF_A_PLAN : DEFAULT_RUNS;
    return Math.max(1, Math.min(most, 500_000 / weightOf(subject)));
  }

  /** About how many messages a run has, up to a factor. */
  private long weightOf(ProtocolUnderTest subject) {
    return Math.max(1, (long) nodes * nodes * requestsOf(subject));
  }

  private Outcome search(TestTarget target) {
    ProtocolUnderTest subject = target.subject();
    long total = runsOf(subject);
    boolean simulated = runtime.equals(Runtimes.SIMULATOR);

    ScenarioGenerator drawn =
        new ScenarioGenerator(
            nodes, requestsOf(subject), plan == null ? faults : Set.of(), crashes);
    List<Fault> fixed = plan;
    LongFunction<Scenario> scenarios =
        any -> fixed == null ? drawn.generate(any) : drawn.generate(any).withPlan(fixed);
    SeedSearch.SearchResult searchResult;
    try (Runner runner = open(subject)) {
      int batch = simulated ? (int) Math.max(1, 2000 / weightOf(subject)) : 1;
      searchResult =
          new SeedSearch(target, runner, scenarios, seed + shard.start(total), shard.size(total))
              .run(simulated ? threads : 1, batch, progress);
    }
    SearchOutcomes conclusion =
        new SearchOutcomes(target, searchResult, simulated ? scenarios : null);
    return conclusion.outcome(faults, setup(subject, total), shrink, alwaysReport);
  }

  private Runner open(ProtocolUnderTest subject) {
    return runtime instanceof Runtimes.Real real
        ? LiveHistoryRunner.open(
            real, subject, nodes, RealProcessRunner.Tempo.SLOW, out, liveHistory)
        : runtime.open(subject, nodes);
  }

  private String setup(ProtocolUnderTest subject, long total) {
    int each = requestsOf(subject);
    List<String> parts = new ArrayList<>();
    parts.add(nodes + " processes");
    parts.add(each + (each == 1 ? " request each" : " requests each"));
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
