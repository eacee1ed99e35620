package dev.beforehand.harness.locks;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.Cut;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.faults.locks.client.LockShape;
import dev.beforehand.faults.locks.cuts.CutRunner;
import dev.beforehand.faults.locks.runner.LockRunner;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.AbstractExperiment;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.SeedRange;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.Permits;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.workloads.Workloads;
import dev.beforehand.reports.index.TestMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A real lock, the faults to put it under, and what to expect. {@link #explore} cuts each request
 * and reply of its calls in turn. A random plan or a script makes 3 runs by default, and judges
 * {@code single-grant}, {@code within-lease}, {@code no-lost-update}, {@code progress} and, for a
 * lock with tokens, {@code fencing}. A server that cannot be reached is an {@link
 * dev.beforehand.histories.InputException}.
 *
 * <pre>{@code
 * LockExperiment.of("redis", RedisLock::new, "localhost:6379").explore().assertHolds();
 * }</pre>
 */
public final class LockExperiment extends AbstractExperiment<LockExperiment, LockReport> {
  private static final long DEFAULT_RUNS = 3;
  private static final int MAX_CASES_AT_ONCE = 200;
  private static final int MAX_REPEATS = 1000;
  private static final Duration LEASE_FOR_CUTS = Duration.ofSeconds(1);
  private static final Duration LEASE_FOR_PLANS = Duration.ofSeconds(2);
  private static final Duration LEAST_DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private final String name;
  private final LockClient.Connector connector;
  private final List<Address> servers;

  private String label = FaultKind.NONE;
  private Script.@Nullable Steps script;
  private @Nullable Cut cut;
  private int casesAtOnce = 20;

  private @Nullable Integer clients;
  private LockShape shape = LockShape.MUTEX;
  private @Nullable Duration chosenLease;
  private Duration hold = Duration.ofMillis(20);
  private int grants = 100;
  private @Nullable Duration patience;
  private boolean fenced;
  private @Nullable RestartHook restart;

  private @Nullable String toxiproxy;
  private @Nullable Path toxiproxyServer;

  private LockExperiment(String name, LockClient.Connector connector, List<Address> servers) {
    this.name = name;
    this.connector = connector;
    this.servers = servers;
  }

  /**
   * An experiment on the lock that these servers keep.
   *
   * @param name what to call the lock in reports and in the names of their files
   * @param servers each as {@code host:port}
   */
  public static LockExperiment of(String name, LockClient.Connector connector, String... servers) {
    return new LockExperiment(name, connector, Arrays.stream(servers).map(Address::parse).toList());
  }

  /**
   * The kinds of fault in each run's random plan: {@code delay}, {@code partition}, {@code loss},
   * {@code reset}, {@code pause}, {@code crash} and {@code restart}. Each lasts up to four leases.
   */
  public LockExperiment faults(String... names) {
    faults = FaultKind.parse(List.of(names));
    label = FaultKind.label(faults);
    script = null;
    cut = null;
    return this;
  }

  /** A scenario to play in each run, in place of a random plan. */
  public LockExperiment script(String title, Script.Steps steps) {
    label = title;
    script = steps;
    cut = null;
    return this;
  }

  /**
   * One case of {@link #explore} to play, in place of a random plan: 3 times, or as often as {@link
   * #runs} says.
   *
   * @param text as a report gives it, such as {@code release 1 reply-lost-fin until-rival-holds}
   */
  public LockExperiment cut(String text) {
    return cut(Cut.parse(text));
  }

  /** See {@link #cut(String)}. */
  public LockExperiment cut(Cut one) {
    cut = one;
    label = one.toString();
    script = null;
    return this;
  }

  /**
   * How many cases of {@link #explore} run side by side, each with three clients. The default is
   * 20.
   */
  public LockExperiment casesAtOnce(int count) {
    if (count < 1 || count > MAX_CASES_AT_ONCE) {
      throw new InputException("from 1 to " + MAX_CASES_AT_ONCE + " cases can run at once");
    }
    casesAtOnce = count;
    return this;
  }

  /** Says that the lock is a semaphore. The adapter must give it this many permits. */
  public LockExperiment permits(int count) {
    shape = new LockShape(shape.names(), count);
    return this;
  }

  /**
   * How many locks a random plan or a script uses side by side. Client i uses lock i modulo this.
   * The default is 1.
   */
  public LockExperiment names(int count) {
    shape = new LockShape(count, shape.permits());
    return this;
  }

  /** How many clients contend. The default is, for each name, two more than its permits. */
  public LockExperiment clients(int count) {
    clients = count;
    return this;
  }

  /**
   * The lease that clients ask for, which also sets the length of faults. The default is 1 s for
   * cuts, and otherwise 2 s.
   */
  public LockExperiment lease(Duration length) {
    chosenLease = length;
    return this;
  }

  /**
   * The longest that a holder works between its read and its write. The default is 20 ms. One that
   * a random fault is aimed at works on for half of the lease that it has left, or, with no lease,
   * until after the fault.
   */
  public LockExperiment hold(Duration longest) {
    hold = longest;
    return this;
  }

  /** How many contended grants a run with a random plan has at least. The default is 100. */
  public LockExperiment grants(int count) {
    grants = count;
    return this;
  }

  /**
   * How long without a fault or a grant counts as stuck. A call of the driver counts as hung after
   * half of it. The default is five times the lease and the hold, and at least 30 s.
   */
  public LockExperiment patience(Duration limit) {
    patience = limit;
    return this;
  }

  /** Makes the resource refuse a read or a write whose token is lower than one that it has seen. */
  public LockExperiment fenced() {
    fenced = true;
    return this;
  }

  /** How to restart a server, for the fault {@code restart}. */
  public LockExperiment onRestart(RestartHook hook) {
    restart = hook;
    return this;
  }

  /** The {@code host:port} of a Toxiproxy on this machine. By default a private one is started. */
  public LockExperiment toxiproxy(String address) {
    toxiproxy = address;
    return this;
  }

  /** The Toxiproxy program to start. The default is {@code toxiproxy-server} on the PATH. */
  public LockExperiment toxiproxyServer(Path program) {
    toxiproxyServer = program;
    return this;
  }

  /**
   * Rehearses each call of the lock, and then cuts each of its exchanges in each way, with a rival
   * and a third client. It needs no Toxiproxy. Of the settings it uses the lease, the patience,
   * {@link #fenced}, {@link #permits}, {@link #casesAtOnce} and the properties. By default it does
   * not judge {@code within-lease}, since a client that is cut off outlives any lease.
   */
  public LockReport explore() {
    return playCuts(null, List.of());
  }

  /** Plays one cut, or else all. */
  private LockReport playCuts(@Nullable Cut only, List<Property> wanted) {
    long repeats = Objects.requireNonNullElse(runs, DEFAULT_RUNS);
    if (only != null && repeats > MAX_REPEATS) {
      throw new InputException("a cut is played at most " + MAX_REPEATS + " times");
    }
    // A client that is cut off outlives any lease.
    PropertySelection judged = properties(List.of(Checker.WITHIN_LEASE), wanted);
    Duration lease = leaseOr(LEASE_FOR_CUTS);
    CutSearch search =
        new CutSearch(
            new CutRunner(setup(shape.permits() + 2, new LockShape(1, shape.permits()), lease)),
            casesAtOnce,
            judged,
            header());
    List<CutSearch.CaseResult> results =
        ProgressLine.during(
            name + ", playing cuts",
            () -> only == null ? search.explore() : List.of(search.repeat(only, (int) repeats)));
    String title = only == null ? "every cut" : only.toString();
    String setup =
        permitsText()
            + "lease %s, %s resource"
                .formatted(Durations.format(lease.toNanos()), fenced ? "a fenced" : "an unfenced");
    ReportWriter writer =
        new ReportWriter(
            out,
            List.of("lock", name, title, setup),
            name + (only == null ? "-explored" : "-cut") + (fenced ? "-fenced" : ""));
    return new CutReporter(writer, results)
        .write(
            new Outcome.Conditions(name, name, title, setup, TestMethod.SEARCH),
            judged,
            search.remarks());
  }

  @Override
  protected LockReport runFor(List<Property> wanted) {
    if (cut != null) {
      return playCuts(cut, wanted);
    }
    LockRunSettings settings = setup(clients(), shape, leaseOr(LEASE_FOR_PLANS));
    ReportWriter writer =
        new ReportWriter(
            out,
            List.of("lock", name, label, describe()),
            name + "-" + label + (fenced ? "-fenced" : ""));
    VerdictAccumulator verdicts = new VerdictAccumulator(properties(List.of(), wanted));
    verdicts.stopOnceViolated(wanted);
    List<LockReport.Run> made = new ArrayList<>();
    try (Toxiproxy proxies = Toxiproxy.open(toxiproxy, toxiproxyServer)) {
      LockRunner runner = new LockRunner(settings, proxies);
      new LockSearch((sink, own) -> run(runner, own, sink), writer, made, verdicts, seeds())
          .run(done -> {});
    } catch (RuntimeException e) {
      verdicts.endEarly(e);
    } catch (Error e) {
      // Most likely a script's own assertion. What the runs have shown is still worth its pages.
      verdicts.abort(e.toString());
      report(writer, verdicts, made);
      throw e;
    }
    return report(writer, verdicts, made);
  }

  private SeedRange seeds() {
    return SeedRange.requested(seed, runs, maxTime).orRuns(() -> DEFAULT_RUNS);
  }

  private void run(LockRunner runner, long own, Consumer<LockRunner.RecordedRun> sink) {
    Header header = header().with("faults", label).with("seed", own);
    if (script == null) {
      runner.run(faults, own, header, sink);
    } else {
      runner.play(script, own, header, sink);
    }
  }

  private LockReport report(
      ReportWriter writer, VerdictAccumulator verdicts, List<LockReport.Run> made) {
    long contended = made.stream().mapToLong(LockReport.Run::contended).sum();
    writer.fact(
        "Searched",
        describe()
            + "; "
            + TextFormat.count(made.size(), "run")
            + ", "
            + TextFormat.count(contended, "contended grant"));
    Outcome.Conditions conditions =
        new Outcome.Conditions(name, name, label, describe(), TestMethod.SEARCH);
    return new LockReport(
        writer.write(verdicts.outcome(conditions, script == null ? faults : Set.of()), true),
        made,
        List.of(),
        List.of());
  }

  /** What to judge, with these left out of the default ones. */
  private PropertySelection properties(List<Property> leftOut, List<Property> wanted) {
    List<Property> usual =
        new ArrayList<>(
            List.of(
                Checker.SINGLE_GRANT,
                Checker.WITHIN_LEASE,
                Checker.NO_LOST_UPDATE,
                Checker.PROGRESS));
    usual.removeAll(leftOut);
    if (shape.permits() > 1) {
      usual.remove(Checker.NO_LOST_UPDATE);
    }
    return PropertySelection.choose(
            named(), added, () -> PropertySelection.of(usual).withOptional(Checker.FENCING))
        .with(wanted);
  }

  private Header header() {
    return new Header(List.of(), true, Map.of())
        .with("lock", name)
        .withPermits(shape.permits() > 1 ? Permits.of(shape.permits()) : Permits.NONE);
  }

  private int clients() {
    return Objects.requireNonNullElse(clients, shape.names() * (shape.permits() + 2));
  }

  /** The permits of a semaphore, to go in a list of the settings. */
  private String permitsText() {
    return shape.permits() > 1 ? shape.permits() + " permits, " : "";
  }

  private Duration leaseOr(Duration usual) {
    return Objects.requireNonNullElse(chosenLease, usual);
  }

  private LockRunSettings setup(int count, LockShape locks, Duration lease) {
    Duration limit =
        patience != null
            ? patience
            : Collections.max(List.of(LEAST_DEFAULT_PATIENCE, lease.plus(hold).multipliedBy(5)));
    return new LockRunSettings(
        connector, servers, count, locks, lease, hold, grants, limit, fenced, restart);
  }

  private String describe() {
    return (shape.names() > 1 ? shape.names() + " names, " : "")
        + permitsText()
        + "%d clients, lease %s, holds up to %s, %s resource, from seed %d"
            .formatted(
                clients(),
                Durations.format(leaseOr(LEASE_FOR_PLANS).toNanos()),
                Durations.format(hold.toNanos()),
                fenced ? "a fenced" : "an unfenced",
                seeds().first());
  }

  @Override
  protected Workload<?> workload() {
    return Workloads.lock();
  }
}
