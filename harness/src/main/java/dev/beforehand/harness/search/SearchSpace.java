package dev.beforehand.harness.search;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.fit.FittedScenarios;
import dev.beforehand.faults.fit.SearchEffort;
import dev.beforehand.faults.run.Run;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Traits;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The scenario of each seed of a search, and how many seeds it tries by default. Thread-safe. */
public final class SearchSpace {
  /** How many runs a simulated search of a small protocol tries. Longer runs get fewer. */
  public static final int DEFAULT_RUNS = 3000;

  // About ten seconds on two cores.
  private static final long MAX_DEFAULT_STEPS = 5_000_000;
  // A step of a library does far more than one of a handler, and some runs are made twice.
  private static final int COST_OF_A_MUTABLE_STEP = 4;

  // A run of a threaded library takes tens of milliseconds.
  private static final int DEFAULT_THREADED_RUNS = 1000;
  private static final int DEFAULT_RUNS_OF_A_PLAN = 50;
  // With more processes, a run of the usual number of requests is a long one already.
  private static final int MAX_NODES_FOR_MORE_REQUESTS = 16;
  private static final int DEFAULT_REAL_RUNS = 20;

  // For the event, its move and its step, with room to judge them.
  private static final long BYTES_PER_EVENT = 400;

  /**
   * What the user asked for.
   *
   * @param requests how often each process requests, if the user said
   * @param plan the faults of every run, if they are not to be drawn
   * @param crashes the most processes that crash for good
   * @param simulated whether the runs are made in the simulator
   */
  public record Settings(
      int nodes,
      @Nullable Integer requests,
      Set<FaultKind> faults,
      @Nullable List<Fault> plan,
      int crashes,
      boolean simulated) {}

  private final Settings settings;
  private final ScenarioGenerator generator;
  private final ProtocolUnderTest subject;
  private final boolean variesRequests;
  private final Duration handlerLimit;
  private volatile @Nullable Run stuckPilot;
  private @Nullable FittedScenarios fitted;

  /** Checks the settings. No handler is called until a scenario is asked for. */
  public SearchSpace(ProtocolUnderTest subject, Settings settings, Duration handlerLimit) {
    this.settings = settings;
    // This refuses a number of processes that the protocol cannot have.
    subject.step(settings.nodes());
    int own = subject.traits().requests();
    Integer given = settings.requests();
    int requests = given != null ? given : own == Traits.UNBOUNDED ? Traits.lock().requests() : own;
    this.generator =
        new ScenarioGenerator(
            settings.nodes(),
            requests,
            settings.plan() == null ? settings.faults() : Set.of(),
            settings.crashes());
    this.subject = subject;
    this.handlerLimit = handlerLimit;
    // A protocol that names its own number may not bear more.
    this.variesRequests =
        given == null
            && requests == Traits.lock().requests()
            && settings.nodes() <= MAX_NODES_FOR_MORE_REQUESTS
            && settings.plan() == null
            && settings.simulated();
  }

  /** The scenario of a seed, which rests on nothing but the protocol, the settings and the seed. */
  public Scenario scenario(long seed) {
    return fitted().generate(seed);
  }

  /**
   * Makes the pilot runs, unless they are made. Returns the one in which a handler hung, if any.
   */
  public Optional<Run> fit() {
    if (stuckPilot == null) {
      ProgressLine line = ProgressLine.open("pilot runs");
      try {
        WatchedExecutor.watched(handlerLimit, this::fitted);
      } catch (WatchedExecutor.StuckHandlerException stuck) {
        stuckPilot = stuck.run;
      } finally {
        line.close();
      }
    }
    return Optional.ofNullable(stuckPilot);
  }

  /** It must first be called on a thread that is watched for handlers that hang. */
  private synchronized FittedScenarios fitted() {
    if (fitted == null) {
      fitted =
          new FittedScenarios(
              subject.step(settings.nodes()),
              subject.header(subject.traits().properties(), null),
              new FittedScenarios.Bounds(
                  generator, variesRequests, settings.plan(), settings.simulated()));
    }
    requireRoom(fitted.eventsPerRequest());
    return fitted;
  }

  private void requireRoom(long eventsPerRequest) {
    long heap = Runtime.getRuntime().maxMemory();
    long most = heap / BYTES_PER_EVENT / eventsPerRequest;
    if (generator.requests() > Math.max(most, Traits.lock().requests())) {
      throw new InputException(
          "a run of %d requests each has about %d events, which do not fit in Java's heap of %d MB; ask for at most %d, or give Java more, as in JAVA_OPTS=-Xmx8g"
              .formatted(
                  generator.requests(), generator.requests() * eventsPerRequest, heap >> 20, most));
    }
  }

  /**
   * How many seeds to try if the user does not say. It rests on the steps of the pilot runs and
   * never on the clock.
   *
   * @param quick whether to make no more runs than a search without reactive faults would
   */
  public long defaultRuns(boolean quick) {
    if (!settings.simulated()) {
      return DEFAULT_REAL_RUNS;
    }
    long most = settings.plan() != null ? DEFAULT_RUNS_OF_A_PLAN : DEFAULT_RUNS;
    long usual = Math.max(1, Math.min(most, 500_000 / weight()));
    if (subject.traits().isThreaded()) {
      return Math.min(usual, DEFAULT_THREADED_RUNS);
    }
    SearchEffort effort = fit().isEmpty() ? fitted().effort() : null;
    if (effort == null || effort.reactiveShare() == 0) {
      return usual;
    }
    double least = (double) usual * effort.plannedSteps() / effort.meanSteps();
    double affordable =
        MAX_DEFAULT_STEPS / effort.meanSteps() / (subject.isMutable() ? COST_OF_A_MUTABLE_STEP : 1);
    double wanted = Math.min((double) Math.max(usual, effort.wantedRuns()), affordable);
    long runs =
        new BigDecimal((long) Math.max(1, Math.max(least, wanted)))
            .round(new MathContext(2, RoundingMode.DOWN))
            .longValue();
    return quick ? Math.min(usual, runs) : runs;
  }

  /** How many runs make one task for a thread. */
  public int batch() {
    return settings.simulated() && !subject.traits().isThreaded()
        ? (int) Math.max(1, 2000 / weight())
        : 1;
  }

  /** The processes in words, such as "3 servers, 2 clients". */
  public String describeProcesses() {
    int servers = subject.traits().firstClient(settings.nodes());
    return servers == 0
        ? settings.nodes() + " processes"
        : TextFormat.count(servers, "server")
            + ", "
            + TextFormat.count(settings.nodes() - servers, "client");
  }

  /** The load in words, such as "3 requests each". */
  public String describeLoad() {
    return variesRequests
        ? "1 to " + generator.requests() * FittedScenarios.MAX_GROWTH + " requests each"
        : TextFormat.count(generator.requests(), "request") + " each";
  }

  /** The most requests of one process that the load of a run has. */
  long mostRequests() {
    return (long) generator.requests() * (variesRequests ? FittedScenarios.MAX_GROWTH : 1);
  }

  /** About how many messages a run has, up to a factor. */
  private long weight() {
    return (long) settings.nodes() * settings.nodes() * generator.requests();
  }
}
