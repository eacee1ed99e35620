package dev.beforehand.harness.services;

import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.Disruption;
import dev.beforehand.faults.locks.Failover;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.services.ServerCluster;
import dev.beforehand.faults.services.runner.CaseRunner;
import dev.beforehand.faults.services.runner.PlanRunner;
import dev.beforehand.faults.services.runner.ServiceRunner;
import dev.beforehand.faults.services.session.ServerFaults;
import dev.beforehand.faults.services.session.ServiceSettings;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.AbstractExperiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Report;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.harness.services.ServiceSubject.Mode;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.reports.index.TestMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the tests of real locks, calls and elections share. {@link #explore} cuts each request and
 * reply in turn, {@link #exploreFailover} takes a cluster's primary away in each phase, and {@link
 * #run} makes 3 runs under random faults. A server that cannot be reached is an {@link
 * InputException}.
 *
 * @param <E> the kind of experiment
 * @param <R> the kind of its report
 */
public abstract class ServiceExperiment<E extends ServiceExperiment<E, R>, R extends ServiceReport>
    extends AbstractExperiment<E, R> {
  private static final long DEFAULT_RUNS = 3;
  private static final int CUTS_AT_ONCE = 20;
  private static final int FAILOVERS_AT_ONCE = 9;
  private static final int MAX_CASES_AT_ONCE = 200;
  private static final int MAX_REPEATS = 1000;
  private static final Duration LEAST_DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private final String name;
  private final ServiceSubject<R> subject;
  private final List<Address> servers;
  private final ServerCluster.@Nullable Layout cluster;
  private List<String> faultNames = List.of();
  private Script.@Nullable Steps script;
  private String scriptTitle = "";
  private @Nullable Disruption oneCase;
  private @Nullable Integer casesAtOnce;
  private @Nullable Integer clients;
  private @Nullable Duration lease;
  private @Nullable Duration patience;
  private @Nullable RestartHook restart;
  private @Nullable String toxiproxy;
  private @Nullable Path toxiproxyServer;
  private List<String> versions = List.of();

  /**
   * For Beforehand's own packages.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Javadoc takes @hidden on any member.
  protected ServiceExperiment(
      String name,
      ServiceSubject<R> subject,
      ServerCluster.@Nullable Layout cluster,
      String... servers) {
    this.name = name;
    this.subject = subject;
    this.cluster = cluster;
    this.servers = Stream.of(servers).map(Address::parse).toList();
  }

  /**
   * The kinds of fault in each run's random plan: {@code delay}, {@code partition}, {@code loss},
   * {@code reset}, {@code pause}, {@code crash}, {@code restart} and {@code skew}. Each lasts up to
   * four leases. {@code all} is each that can strike, but for {@code skew}, which only an adapter
   * that reads its clock can feel.
   */
  public E faults(String... names) {
    FaultKind.parse(List.of(names), Set.of());
    faultNames = List.of(names);
    script = null;
    oneCase = null;
    return experiment();
  }

  /** Plays a script in each run, in place of a random plan. */
  protected E playScript(String title, Script.Steps steps) {
    scriptTitle = title;
    script = steps;
    oneCase = null;
    return experiment();
  }

  /**
   * One case of {@link #explore} to play, in place of a random plan: 3 times, or as often as {@link
   * #runs} says.
   *
   * @param text as a report gives it, such as {@code release 1 reply-lost-fin until-rival-holds}
   */
  public E cut(String text) {
    return cut(Cut.parse(text));
  }

  /** See {@link #cut(String)}. */
  public E cut(Cut one) {
    oneCase = one;
    return experiment();
  }

  /**
   * Likewise, one case of {@link #exploreFailover}.
   *
   * @param text as a report gives it, such as {@code hold primary-killed replication-closed}
   */
  public E failover(String text) {
    oneCase = Failover.parse(text);
    return experiment();
  }

  /**
   * How many cases run side by side, each with up to three clients. The default is 20 cuts, or 9
   * failovers, each of which has a cluster of its own.
   */
  public E casesAtOnce(int count) {
    if (count < 1 || count > MAX_CASES_AT_ONCE) {
      throw new InputException("from 1 to " + MAX_CASES_AT_ONCE + " cases can run at once");
    }
    casesAtOnce = count;
    return experiment();
  }

  /**
   * How many clients a random plan or a script has. The default is 3 or, for each name of a lock,
   * two more than its permits.
   */
  public E clients(int count) {
    clients = count;
    return experiment();
  }

  /**
   * The lease or session timeout that clients ask for, which also sets the length of faults. The
   * default is 1 s for cuts and 2 s for plans. It is 20 s for a lock's failover, which it must
   * outlast, and 3 s for any election.
   */
  public E lease(Duration length) {
    lease = length;
    return experiment();
  }

  /**
   * How long without a fault or a success counts as stuck, and how long a cluster may take to start
   * or fail over. A call of the driver counts as hung after half of it. The default is at least 30
   * s: five times a lock's lease and hold, or ten times any other lease.
   */
  public E patience(Duration limit) {
    patience = limit;
    return experiment();
  }

  /** How to restart a server that is no part of a cluster, for the fault {@code restart}. */
  public E onRestart(RestartHook hook) {
    restart = hook;
    return experiment();
  }

  /** The {@code host:port} of a Toxiproxy on this machine. By default a private one is started. */
  public E toxiproxy(String address) {
    toxiproxy = address;
    return experiment();
  }

  /** The Toxiproxy program to start. The default is {@code toxiproxy-server} on the PATH. */
  public E toxiproxyServer(Path program) {
    toxiproxyServer = program;
    return experiment();
  }

  /** What a report names beside the driver's jars, such as {@code Redis 7.0.15}. */
  public E versions(String... ofServers) {
    versions = List.of(ofServers);
    return experiment();
  }

  /**
   * Rehearses each call, and then cuts each of its exchanges in each way. It needs no Toxiproxy,
   * and does not use the faults, runs, seed or clients.
   */
  public R explore() {
    return playCases(Mode.CUTS, null, List.of());
  }

  /**
   * Takes the cluster's primary away in each phase: killed, paused and cut off, with replication
   * healthy, stalled and closed. Each case gets a new cluster. It needs no Toxiproxy.
   */
  public R exploreFailover() {
    return playCases(Mode.FAILOVERS, null, List.of());
  }

  @Override
  protected R runFor(List<Property> wanted) {
    return oneCase == null
        ? runPlans(wanted)
        : playCases(oneCase instanceof Cut ? Mode.CUTS : Mode.FAILOVERS, oneCase, wanted);
  }

  /** Plays one case, or else all. */
  private R playCases(Mode mode, @Nullable Disruption only, List<Property> wanted) {
    long repeats = Objects.requireNonNullElse(runs, DEFAULT_RUNS);
    if (only != null && repeats > MAX_REPEATS) {
      throw new InputException("a case is played at most " + MAX_REPEATS + " times");
    }
    boolean cuts = mode == Mode.CUTS;
    ServiceSettings settings = settings(mode);
    PropertySelection judged = properties(mode, wanted);
    int atOnce = Objects.requireNonNullElse(casesAtOnce, cuts ? CUTS_AT_ONCE : FAILOVERS_AT_ONCE);
    String title = only != null ? only.toString() : cuts ? "every cut" : "every failover";
    String setup = subject.describe(settings, mode);
    String stem = only == null ? (cuts ? "explored" : "failovers") : cuts ? "cut" : "failover";
    ReportWriter writer = writer(title, setup, stem);
    try (CaseRunner<?> runner = subject.caseRunner(settings);
        ProgressLine progress = ProgressLine.open(name + ", rehearsing")) {
      runner.prepare(!cuts, only == null, atOnce > 1);
      progress.say(name + ", " + title);
      CutSearch search = new CutSearch(runner::play, atOnce, judged, header());
      List<CutSearch.CaseResult> results =
          only != null
              ? List.of(search.repeat(only, (int) repeats))
              : search.explore(cuts ? runner.cuts() : runner.failovers());
      writer.fact("Versions", versions(runner));
      CutReporter reporter = new CutReporter(writer, results);
      Report written =
          reporter.write(conditions(title, setup + subject.remark(settings, mode)), judged);
      List<String> lines = new ArrayList<>(reporter.failingCases());
      lines.addAll(search.remarks());
      if (written.verdict() != Verdict.VIOLATED) {
        lines.addAll(subject.limits());
      }
      return report(written, reporter.cases(), lines, runner);
    }
  }

  private R runPlans(List<Property> wanted) {
    ServiceSettings settings = settings(Mode.PLANS);
    Set<FaultKind> all = EnumSet.copyOf(subject.faultKinds());
    all.removeIf(
        kind ->
            kind == FaultKind.SKEW
                || (kind == FaultKind.RESTART && restart == null && cluster == null));
    faults = script == null ? FaultKind.parse(faultNames, all) : Set.of();
    String label = script == null ? FaultKind.label(faults) : scriptTitle;
    SeedRange seeds = SeedRange.requested(seed, runs, maxTime).orRuns(() -> DEFAULT_RUNS);
    String setup = subject.describe(settings, Mode.PLANS) + ", from seed " + seeds.first();
    ReportWriter writer = writer(label, setup, label);
    VerdictAccumulator verdicts = new VerdictAccumulator(properties(Mode.PLANS, wanted));
    verdicts.stopOnceViolated(wanted);
    AtomicLong contended = new AtomicLong();
    PlanRunner<?> runner = subject.planRunner(settings, faults, script);
    Supplier<R> report =
        () -> {
          String grants =
              contended.get() == 0
                  ? ""
                  : ", " + TextFormat.count(contended.get(), "contended grant");
          writer
              .fact(
                  "Searched",
                  setup + "; " + TextFormat.count(verdicts.coverage().runs(), "run") + grants)
              .fact("Versions", versions(runner));
          return report(
              writer.write(verdicts.outcome(conditions(label, setup), faults), true),
              List.of(),
              List.of(),
              runner);
        };
    ProgressLine line = ProgressLine.open(name + ", " + label);
    try (line;
        runner;
        Toxiproxy proxies = Toxiproxy.open(toxiproxy, toxiproxyServer)) {
      new ServiceSearch(
              (sink, own) ->
                  runner.run(proxies, own, header().with("faults", label).with("seed", own), sink),
              (judged, run) -> {
                contended.addAndGet(run.contended());
                subject.onRun(
                    judged,
                    run,
                    writer.save("seed" + judged.seed(), judged.result().history()),
                    writer);
              },
              verdicts,
              seeds)
          .run(done -> {});
    } catch (RuntimeException e) {
      verdicts.endEarly(e);
    } catch (Error e) {
      // Most likely a script's own assertion. What the runs have shown is still worth its pages.
      verdicts.abort(e.toString());
      R unused = report.get();
      throw e;
    }
    return report.get();
  }

  private R report(
      Report written, List<ServiceReport.Case> cases, List<String> lines, ServiceRunner runner) {
    List<String> all = new ArrayList<>(lines);
    Set<String> applied = written.outcome().coverage().faults().keySet();
    if (written.verdict() != Verdict.VIOLATED
        && !applied.contains(ServerFaults.FAILOVER)
        && !applied.contains(ServerFaults.SCRIPTED)) {
      all.add(
          "Failover was not tried. "
              + (cluster == null
                  ? "If the service has replicas, describe them as a ServerCluster, and call"
                  : "To try it, call")
              + " exploreFailover().");
    }
    all.add("Versions: " + versions(runner));
    return subject.report(new ServiceReport(written, cases, all));
  }

  private String versions(ServiceRunner runner) {
    String own = ServiceExperiment.class.getPackage().getImplementationVersion();
    return Stream.of(
            runner.libraries(),
            versions,
            List.of("Java " + System.getProperty("java.version")),
            Stream.ofNullable(own).map(version -> "Beforehand " + version).toList())
        .flatMap(List::stream)
        .collect(Collectors.joining(", "));
  }

  private ReportWriter writer(String title, String setup, String stem) {
    return new ReportWriter(
        out, List.of(subject.kind(), name, title, setup), name + "-" + stem + subject.fileSuffix());
  }

  private Outcome.Conditions conditions(String title, String setup) {
    return new Outcome.Conditions(name, name, title, setup, TestMethod.SEARCH);
  }

  private PropertySelection properties(Mode mode, List<Property> wanted) {
    return PropertySelection.choose(named(), added, () -> subject.properties(mode, added))
        .with(wanted)
        .withModelOf(workload());
  }

  private Header header() {
    return subject.header(new Header(List.of(), true, Map.of()).with(subject.kind(), name));
  }

  private ServiceSettings settings(Mode mode) {
    Duration length = Objects.requireNonNullElse(lease, subject.usualLease(mode));
    ServiceSettings.requireLength("lease", length);
    Duration limit =
        patience != null
            ? patience
            : Collections.max(List.of(LEAST_DEFAULT_PATIENCE, subject.usualPatience(length)));
    int count = mode == Mode.PLANS && clients != null ? clients : subject.usualClients();
    return new ServiceSettings(
        servers, Optional.ofNullable(cluster), restart, count, length, limit);
  }

  /** A service that has no workload of its own brings no properties, as with that of a lock. */
  @Override
  protected Workload<?> workload() {
    return Workloads.lock();
  }

  @SuppressWarnings("unchecked") // Each subclass gives itself as E.
  private E experiment() {
    return (E) this;
  }
}
