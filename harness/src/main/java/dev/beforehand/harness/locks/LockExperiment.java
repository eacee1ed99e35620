package dev.beforehand.harness.locks;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.locks.Address;
import dev.beforehand.faults.locks.LockClient;
import dev.beforehand.faults.locks.RestartHook;
import dev.beforehand.faults.locks.Script;
import dev.beforehand.faults.locks.runner.LockRunSettings;
import dev.beforehand.faults.locks.runner.LockRunner;
import dev.beforehand.faults.toxiproxy.Toxiproxy;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A real lock, the faults to put it under, and what to expect. Each setting changes this object and
 * returns it; one of the last three methods runs it. A failed expectation is an {@link
 * AssertionError}; a wrong setting or a server that cannot be reached is an {@link InputException}.
 *
 * <pre>{@code
 * LockExperiment.of("redis", RedisLock::new, "localhost:6379").faults("reset").assertHolds();
 * }</pre>
 */
public final class LockExperiment {
  private static final List<String> USUAL =
      List.of("single-grant", "within-lease", "no-lost-update", "progress");
  private static final Duration LEAST_DEFAULT_PATIENCE = Duration.ofSeconds(30);

  private final String name;
  private final LockClient.Connector connector;
  private final List<Address> servers;
  private Set<FaultKind> faults = Set.of();
  private String label = FaultKind.NONE;
  private Script.@Nullable Steps script;
  private List<String> properties = List.of();
  private int clients = 3;
  private Duration lease = Duration.ofSeconds(2);
  private Duration hold = Duration.ofMillis(20);
  private int grants = 100;
  private @Nullable Duration patience;
  private boolean fenced;
  private @Nullable RestartHook restart;
  private long seed = 1;
  private int runs = 3;
  private @Nullable String toxiproxy;
  private @Nullable Path toxiproxyServer;
  private Path out = Path.of(System.getProperty("beforehand.out", "target/beforehand"));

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
    return this;
  }

  /** A scenario to play in each run, in place of a random plan. */
  public LockExperiment script(String title, Script.Steps steps) {
    label = title;
    script = steps;
    return this;
  }

  /**
   * The properties to judge, in place of {@code single-grant}, {@code within-lease}, {@code
   * no-lost-update}, {@code progress} and, for a lock with tokens, {@code fencing}.
   */
  public LockExperiment properties(String... names) {
    properties = Arrays.stream(names).map(Checker::property).map(Property::name).toList();
    return this;
  }

  /** How many clients contend. The default is 3. */
  public LockExperiment clients(int count) {
    clients = count;
    return this;
  }

  /** The lease that clients ask for, which also sets the length of faults. The default is 2 s. */
  public LockExperiment lease(Duration length) {
    lease = length;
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

  /** The first seed. A seed fixes the plan, but not the timing. The default is 1. */
  public LockExperiment seed(long first) {
    seed = first;
    return this;
  }

  /** How many seeds to try. The default is 3. */
  public LockExperiment runs(int count) {
    if (count < 1) {
      throw new InputException("the number of runs must be at least 1");
    }
    runs = count;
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
   * The folder for histories and reports. The default is the system property {@code
   * beforehand.out}, or else {@code target/beforehand}.
   */
  public LockExperiment reportTo(Path folder) {
    out = folder;
    return this;
  }

  /** Makes all the runs and writes their histories and reports, whatever they find. */
  public LockReport run() {
    return runUntil(null);
  }

  /** Makes all the runs, and fails with the story of any violation, or the reason for any doubt. */
  public LockReport assertHolds() {
    return run().assertHolds();
  }

  /** Makes runs until one violates this property, and fails if none does. */
  public LockReport assertViolates(String property) {
    return runUntil(Checker.property(property).name()).assertViolates(property);
  }

  private LockReport runUntil(@Nullable String violated) {
    LockRunSettings setup = setup();
    Dossier dossier = new Dossier(name, label, fenced, describe(), new OutputFolder(out));
    try (Toxiproxy proxies = Toxiproxy.open(toxiproxy, toxiproxyServer)) {
      LockRunner runner = new LockRunner(setup, proxies);
      for (int run = 0; run < runs && (violated == null || !dossier.hasViolated(violated)); run++) {
        long own = seed + run;
        LockRunner.HeaderFactory heading = tokens -> header(own, tokens, violated);
        dossier.add(
            own,
            script == null ? runner.run(faults, own, heading) : runner.play(script, own, heading));
      }
    }
    return dossier.close();
  }

  private Header header(long own, boolean tokens, @Nullable String wanted) {
    Set<String> judged = new LinkedHashSet<>(properties.isEmpty() ? USUAL : properties);
    if (tokens && properties.isEmpty()) {
      judged.add("fencing");
    }
    if (wanted != null) {
      judged.add(wanted);
    }
    Map<String, @Nullable Object> about = new LinkedHashMap<>();
    about.put("lock", name);
    about.put("faults", label);
    about.put("seed", own);
    return new Header(List.copyOf(judged), true, about);
  }

  private LockRunSettings setup() {
    Duration limit =
        patience != null
            ? patience
            : Collections.max(List.of(LEAST_DEFAULT_PATIENCE, lease.plus(hold).multipliedBy(5)));
    return new LockRunSettings(
        connector, servers, clients, lease, hold, grants, limit, fenced, restart);
  }

  private String describe() {
    return "%d clients, lease %s, holds up to %s, %s resource, from seed %d"
        .formatted(
            clients,
            Durations.format(lease.toNanos()),
            Durations.format(hold.toNanos()),
            fenced ? "a fenced" : "an unfenced",
            seed);
  }
}
