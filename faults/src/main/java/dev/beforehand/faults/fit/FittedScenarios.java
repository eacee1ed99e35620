package dev.beforehand.faults.fit;

import static dev.beforehand.faults.SchedulingBias.SPEEDUP;

import dev.beforehand.faults.ClockErrorBound;
import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.LoadSettings.LongWaits;
import dev.beforehand.faults.ReactiveFaults;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.SchedulingBias;
import dev.beforehand.faults.SchedulingBias.Withholding;
import dev.beforehand.faults.fit.TimeScales.Scale;
import dev.beforehand.faults.run.PhysicalStart;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws the scenario of each seed for one protocol. Each seed mixes its own few techniques, since
 * each of them hides some bugs and shows others. A scenario rests on the protocol, the settings and
 * its seed alone. Thread-safe.
 */
public final class FittedScenarios {
  /** The most that the number of requests is multiplied by, if it may vary. */
  public static final int MAX_GROWTH = 10;

  private static final int LONG_GROWTH = 4;
  private static final int FEW_KINDS = 3;
  private static final int PILOT_REQUESTS = 3;
  private static final long MAX_DRY_MOVES = 100_000;
  private static final int MAX_DRY_RUNS = 3;
  // So many seeds in a row have one load and pace, and so aim their faults by the same dry run.
  private static final int SEEDS_PER_DRY_RUN = 4;
  private static final long MAX_REACTIVE_PILOT_MOVES = 20_000;
  // What it costs to draw, set up and judge a run, however short it is.
  private static final int STEPS_OF_OVERHEAD = 30;

  // Real processes take a fault's whole length in real time.
  private static final long MAX_REAL_SCALE_NANOS = 5 * Durations.SECOND;

  /**
   * What may be drawn.
   *
   * @param usual the processes, the usual number of requests and the faults
   * @param variesRequests whether some seeds may have fewer or more requests
   * @param plan the faults of every run, if they are given
   * @param simulated whether the scenarios are for the simulator, and not for real processes
   */
  public record Bounds(
      ScenarioGenerator usual,
      boolean variesRequests,
      @Nullable List<Fault> plan,
      boolean simulated) {}

  /** A dry run without faults. It has no aimer if a handler failed in it. */
  private record CalmRun(Scenario calm, List<TracedStep> trace, @Nullable FaultAimer aimer) {}

  @SuppressWarnings("ThreadLocalUsage") // The threads of a search end with it.
  private final ThreadLocal<@Nullable CalmRun> lastCalmRun = new ThreadLocal<>();

  private final Simulator simulator;
  private final Header header;
  private final Bounds bounds;
  private final boolean servesData;
  // Where calls are of several kinds, many bugs need whole calls to pass a write that is half done.
  private final boolean mixesCalls;
  private final boolean plansIsolations;
  private final @Nullable ClockErrorBound clockError;
  private final boolean hasOwnClock;
  private final @Nullable FailoverScenarios failovers;
  private final TimeScales scales;
  private final ReactiveScenarios reactive;
  private final SearchEffort effort;
  private final long eventsPerRequest;

  /**
   * Makes the pilot runs. They and the dry runs get this header, in case a handler hangs in one.
   */
  public FittedScenarios(StepFunction function, Header header, Bounds bounds) {
    this.simulator = new Simulator(function);
    this.header = header;
    this.bounds = bounds;
    this.clockError = ClockErrorBound.of(function.traits());
    this.hasOwnClock = function.hasOwnClock();
    this.servesData = function.servesData();
    this.mixesCalls = servesData || function.offersChoice();
    this.plansIsolations =
        bounds.simulated()
            && bounds.plan() == null
            && !Collections.disjoint(IsolationPlanner.KINDS, bounds.usual().faults());
    this.failovers =
        function.traits().isThreaded() && bounds.simulated()
            ? new FailoverScenarios(
                function,
                bounds,
                (scenario, moves) -> dryRun(scenario, scenario.plan(), moves).trace())
            : null;
    // A step in which threads take turns costs as much as dozens of others.
    int most = function.traits().isThreaded() ? 2 : 8;
    int runs = Math.max(1, Math.min(most, 400 / function.nodes() / function.nodes()));
    this.scales =
        new TimeScales(
            this::pilot, runs, bounds.simulated() ? Long.MAX_VALUE : MAX_REAL_SCALE_NANOS);
    this.eventsPerRequest =
        bounds.usual().requests() <= PILOT_REQUESTS
            ? 1
            : Math.max(1, (eventsOf(PILOT_REQUESTS) - eventsOf(1)) / (PILOT_REQUESTS - 1));
    List<FaultKind> reactiveKinds =
        ReactiveFaults.KINDS.stream().filter(bounds.usual().faults()::contains).toList();
    this.reactive = new ReactiveScenarios(function, scales, reactiveKinds, bounds.variesRequests());
    // The seeds of a search have more requests than the pilots, and most have a dry run.
    double growth = Math.max(1, (double) bounds.usual().requests() / PILOT_REQUESTS);
    double plannedSteps = STEPS_OF_OVERHEAD + 2 * growth * scales.meanSteps();
    this.effort =
        reactiveKinds.isEmpty() || !bounds.simulated()
            ? SearchEffort.planned(plannedSteps)
            : SearchEffort.of(
                plannedSteps,
                LongStream.range(0, runs).mapToObj(this::reactivePilot).toList(),
                servesData);
  }

  private List<TracedStep> reactivePilot(long seed) {
    Scenario scenario = withReactiveFaults(seed, new SplittableRandom(seed));
    return dryRun(scenario, scenario.plan(), MAX_REACTIVE_PILOT_MOVES).trace();
  }

  public SearchEffort effort() {
    return effort;
  }

  private List<TracedStep> pilot(
      long seed, @Nullable Scale scale, boolean withFaults, long maxMoves) {
    SplittableRandom random = new SplittableRandom(seed);
    ScenarioGenerator generator = generator(Math.min(bounds.usual().requests(), PILOT_REQUESTS));
    Scenario plain = plain(generator, random.nextLong());
    List<Fault> plan =
        new ArrayList<>(
            !withFaults ? List.of() : bounds.plan() != null ? bounds.plan() : plain.plan());
    LoadSettings load = plain.load();
    if (scale != null) {
      load = load.withLongWaits(new LongWaits(scale.nanos(), 0.15, scale.guessed() ? 0 : 0.15));
      if (bounds.plan() == null) {
        plan.replaceAll(fault -> atScale(fault, scale, random));
      }
    }
    return dryRun(plain.withLoad(load), plan, maxMoves).trace();
  }

  public Scenario generate(long seed) {
    SplittableRandom random = new SplittableRandom(seed).split();
    SplittableRandom ofReactive = new SplittableRandom(~seed);
    if (failovers != null && random.nextDouble() < failovers.share()) {
      return finishPlan(failovers.draw(plain(bounds.usual(), seed), scales, random), random);
    }
    return finishPlan(
        ofReactive.nextDouble() < effort.reactiveShare()
            ? withReactiveFaults(seed, ofReactive)
            : withPlannedFaults(seed, random),
        random);
  }

  private Scenario finishPlan(Scenario scenario, SplittableRandom random) {
    if (bounds.plan() != null) {
      return scenario;
    }
    List<Fault> plan = Fault.someDropping(scenario.plan(), bounds.usual().faults(), random);
    if (hasOwnClock && clockError == null) {
      return scenario.withPlan(PhysicalStart.withLongSteps(plan, random));
    }
    return scenario.withPlan(
        clockError == null ? plan : clockError.reach(plan, scenario.nodes(), random));
  }

  private Scenario withReactiveFaults(long seed, SplittableRandom random) {
    int requests = bounds.usual().requests() * (bounds.variesRequests() ? MAX_GROWTH : 1);
    Scale scale = reactive.drawScale(random);
    Scenario plain = withSomeKinds(plain(generator(requests), seed), random);
    return reactive.draw(plain, scale, fault -> atScale(fault, scale, random), random);
  }

  private Scenario withPlannedFaults(long seed, SplittableRandom random) {
    boolean shares = bounds.simulated() && bounds.plan() == null && !faultless();
    long first = shares ? seed - Math.floorMod(seed, SEEDS_PER_DRY_RUN) : seed;
    SplittableRandom shared = shares ? new SplittableRandom(~first).split() : random;
    ScenarioGenerator generator = generator(drawRequests(shared));
    // A long run is costly enough at the usual pace.
    boolean isLong = generator.requests() >= LONG_GROWTH * bounds.usual().requests();
    Scale ofIsolation = !isLong && plansIsolations ? scales.drawForIsolation(shared) : null;
    Scale scale = isLong || ofIsolation != null ? ofIsolation : scales.draw(shared);
    Scenario plain = plain(generator, seed);
    List<Fault> given = bounds.plan();
    if (!bounds.simulated()) {
      return plain.withPlan(given != null ? given : realPlan(plain, scale, random));
    }

    // With no faults to vary, the speeds are all that there is.
    boolean uneven = shared.nextInt(3) < (mixesCalls || (faultless() && scale == null) ? 2 : 1);
    Scenario ofFirst = first == seed ? plain : plain(generator, first);
    LoadSettings load = ofFirst.load();
    if (uneven) {
      load = load.faster(shared.nextInt(3) < (servesData ? 2 : 1) ? SPEEDUP : 1, 3 * SPEEDUP);
    }
    if (scale != null) {
      load = load.withLongWaits(drawLongWaits(scale, load, shared));
    }
    Scenario calm =
        new Scenario(
            plain.nodes(),
            load,
            ofFirst.latency(),
            List.of(),
            ofFirst.seed(),
            drawBias(uneven, scale, shared),
            given != null
                ? 0
                : Math.max(ScenarioGenerator.LONGEST_FAULT_NANOS, 4 * scales.longestNanos()),
            null);
    if (given != null || plain.plan().isEmpty()) {
      return calm.withSeed(plain.seed()).withPlan(given == null ? List.of() : given);
    }
    if (ofIsolation != null) {
      List<Fault> able =
          plain.plan().stream().filter(one -> IsolationPlanner.KINDS.contains(one.kind())).toList();
      return calm.withPlan(
          IsolationPlanner.plan(
              able.get(random.nextInt(able.size())),
              4 * ofIsolation.nanos(),
              calm,
              faults ->
                  faults.isEmpty()
                      ? calmRun(calm).trace()
                      : dryRun(calm, faults, MAX_DRY_MOVES).trace(),
              random));
    }
    List<Fault> plan = drawPlan(generator, withSomeKinds(plain, random), scale, random);
    // The plain start times fit only the plain pace.
    boolean aimed = isLong || uneven || scale != null || random.nextInt(4) == 0;
    if (!aimed) {
      return calm.withSeed(plain.seed()).withPlan(plan);
    }
    int dryRuns = random.nextInt(4) == 0 && !isLong ? MAX_DRY_RUNS : 1;
    return calm.withPlan(aim(calm, plan, scale, dryRuns, random));
  }

  /** Many kinds of fault at once hide each other's bugs, so most runs of a wide mix have a few. */
  private Scenario withSomeKinds(Scenario plain, SplittableRandom random) {
    List<FaultKind> kinds = new ArrayList<>(bounds.usual().faults());
    if (kinds.size() <= FEW_KINDS || random.nextInt(4) == 0) {
      return plain;
    }
    for (int count = 1 + random.nextInt(FEW_KINDS); kinds.size() > count; ) {
      kinds.remove(random.nextInt(kinds.size()));
    }
    return plain.withPlan(plain.plan().stream().filter(any -> kinds.contains(any.kind())).toList());
  }

  private Scenario plain(ScenarioGenerator generator, long seed) {
    Scenario plain = generator.generate(seed);
    return failovers == null ? plain : failovers.afterStartUp(plain);
  }

  private boolean faultless() {
    return bounds.usual().faults().isEmpty() && bounds.plan() == null;
  }

  private ScenarioGenerator generator(int requests) {
    ScenarioGenerator usual = bounds.usual();
    return requests == usual.requests()
        ? usual
        : new ScenarioGenerator(usual.nodes(), requests, usual.faults(), usual.crashes());
  }

  /** A short run puts its faults close together, and a long one gets far from the first state. */
  private int drawRequests(SplittableRandom random) {
    int usual = bounds.usual().requests();
    // Without faults there are no dry runs to pay for, and no faults to put close together.
    int percent = faultless() ? 30 + random.nextInt(70) : random.nextInt(100);
    if (!bounds.variesRequests()) {
      return usual;
    }
    if (servesData && random.nextInt(4) == 0) {
      // A fast client must still have calls to make while a slow one is in the middle of its own.
      return usual * (2 + random.nextInt(3));
    }
    if (percent < (faultless() ? 40 : 50)) {
      return 1 + random.nextInt(Math.max(1, usual - 1));
    }
    if (percent < (faultless() ? 72 : 83)) {
      return usual;
    }
    return usual * (percent < 95 ? 2 + random.nextInt(2) : percent < 98 ? LONG_GROWTH : MAX_GROWTH);
  }

  /** None, one or a few of a run's thinks and holds are long; most holds, if that costs little. */
  private LongWaits drawLongWaits(Scale scale, LoadSettings load, SplittableRandom random) {
    double one = 1.0 / load.requests() / load.contenders();
    double thinkRate = one * List.of(0, 0, 1, 4).get(random.nextInt(4));
    double holdRate = one * List.of(0, 1, 1, 3).get(random.nextInt(4));
    if (scales.isCheap(scale) && random.nextInt(4) == 0) {
      holdRate = Math.max(holdRate, 0.7);
    }
    return new LongWaits(scale.nanos(), thinkRate, scale.guessed() ? 0 : holdRate);
  }

  private SchedulingBias drawBias(boolean uneven, @Nullable Scale scale, SplittableRandom random) {
    double slowPairs =
        !uneven ? 1 : List.of(0.0, 0.3, 0.3, 1.0 / bounds.usual().nodes()).get(random.nextInt(4));
    double slowMessages = slowPairs == 0 ? 0.15 : 0;
    if (mixesCalls && uneven && random.nextBoolean()) {
      slowPairs = 0;
      slowMessages = 0.2 + 0.3 * random.nextDouble();
    }
    // Holding requests back would keep the calls of a service from overlapping.
    int withholds = random.nextInt(8) + (uneven && !servesData ? 5 : 0);
    int tail = random.nextInt(512);
    return new SchedulingBias(
        slowPairs,
        slowMessages,
        withholds < 6
            ? Withholding.NEVER
            : withholds < 9 ? Withholding.IN_SILENCE : Withholding.ALWAYS,
        scale == null && random.nextInt(4) < (uneven ? 3 : 1) ? 0.1 + 0.5 * random.nextDouble() : 0,
        scale != null && !scale.guessed() && random.nextBoolean() ? 2 * scale.nanos() : 0,
        bounds.plan() == null ? List.of(0.0, 0.0, 0.125, 0.5).get(random.nextInt(4)) : 0,
        bounds.usual().faults().contains(FaultKind.PAUSE) && random.nextBoolean(),
        servesData && random.nextInt(4) == 0,
        tail < 2 ? 10_000 : tail < 32 ? 300 : SchedulingBias.NONE.tailSteps());
  }

  private List<Fault> drawPlan(
      ScenarioGenerator generator, Scenario plain, @Nullable Scale scale, SplittableRandom random) {
    List<Fault> plan = new ArrayList<>();
    boolean dense = random.nextInt(4) == 0;
    long latest = plain.plan().get(plain.plan().size() - 1).startNanos();
    for (Fault fault : plain.plan()) {
      plan.add(fault);
      for (int more = dense && fault.kind() != FaultKind.CRASH ? 3 : 0; more > 0; more--) {
        plan.add(
            generator.drawFault(
                fault.kind(), new DurationRange(0, 2 * latest).draw(random), random));
      }
    }
    for (int i = 0; i < plan.size(); i++) {
      Fault fault = intoGroups(plan.get(i), random);
      // A restart does its harm by what it forgets, and need not be long for that.
      boolean brief = fault.kind() == FaultKind.RESTART && random.nextBoolean();
      if (scale != null && !brief && random.nextInt(plan.size()) < 2) {
        fault = atScale(fault, scale, random);
      } else if (fault.kind() == FaultKind.DUPLICATE && random.nextInt(4) == 0) {
        // The copy may come after all the rest of the load.
        fault = withAmount(fault, 4 * Math.max(fault.amount(), latest));
      } else if (fault.kind() == FaultKind.RESTART && random.nextBoolean()) {
        // The process is back in time for the messages that were on their way to it.
        fault = fault.during(fault.startNanos(), fault.durationNanos() / 1000);
      }
      plan.set(i, fault);
    }
    return plan;
  }

  /** On real processes, one fault of the plan outlasts a timer, and nothing is timed finely. */
  private List<Fault> realPlan(Scenario plain, @Nullable Scale scale, SplittableRandom random) {
    List<Fault> plan = new ArrayList<>(plain.plan());
    plan.replaceAll(fault -> intoGroups(fault, random));
    if (scale != null && !scale.guessed() && !plan.isEmpty()) {
      int index = random.nextInt(plan.size());
      Fault fault = plan.get(index);
      long length = new DurationRange(scale.nanos(), 2 * scale.nanos()).drawLogUniform(random);
      plan.set(
          index, fault.durationNanos() == 0 ? fault : fault.during(fault.startNanos(), length));
    }
    return plan;
  }

  /**
   * Turns some partitions into a split. With fewer than four processes, a split only isolates one.
   */
  private Fault intoGroups(Fault fault, SplittableRandom random) {
    int nodes = bounds.usual().nodes();
    if (fault.kind() != FaultKind.PARTITION || nodes < 4 || random.nextBoolean()) {
      return fault;
    }
    int size = random.nextBoolean() ? nodes / 2 : 2 + random.nextInt(nodes / 2 - 1);
    List<Integer> group = random.ints(0, nodes).distinct().limit(size).sorted().boxed().toList();
    return Fault.partition(
        Duration.ofNanos(fault.startNanos()), Duration.ofNanos(fault.durationNanos()), group);
  }

  /** The fault with its length, and any delay or jump, near the scale. */
  private static Fault atScale(Fault fault, Scale scale, SplittableRandom random) {
    DurationRange range = DurationRange.around(scale.nanos());
    return switch (fault.kind()) {
      case CRASH, RESET -> fault;
      case DELAY, REORDER, DUPLICATE ->
          withAmount(fault, range.drawLogUniform(random))
              .during(
                  fault.startNanos(),
                  random.nextBoolean() ? fault.durationNanos() : range.drawLogUniform(random));
      case SKEW ->
          withAmount(
                  fault,
                  random.nextInt(4) == 0
                      ? 0
                      : Long.signum(fault.amount()) * range.drawLogUniform(random))
              .during(fault.startNanos(), range.drawLogUniform(random));
      case LOSS ->
          // Only a loss of everything outlasts a series of retries.
          fault
              .withStrength(0, random.nextBoolean() ? 1 : fault.rate())
              .during(fault.startNanos(), range.drawLogUniform(random));
      default -> fault.during(fault.startNanos(), range.drawLogUniform(random));
    };
  }

  private static Fault withAmount(Fault fault, long amount) {
    return fault.withStrength(amount, fault.rate());
  }

  /**
   * Times the faults by a dry run. With more dry runs, the first few each get one with those before
   * it, and so can strike during the recovery from them.
   */
  private List<Fault> aim(
      Scenario calm,
      List<Fault> faults,
      @Nullable Scale scale,
      int dryRuns,
      SplittableRandom random) {
    List<Fault> plan = new ArrayList<>();
    FaultAimer aimer = null;
    for (Fault fault : faults) {
      if (aimer == null || plan.size() < dryRuns) {
        aimer =
            plan.isEmpty()
                ? calmRun(calm).aimer()
                : aimerOf(
                    dryRun(calm, plan, MAX_DRY_MOVES), plan.get(plan.size() - 1).startNanos());
        if (aimer == null) {
          return plan;
        }
      }
      Fault placed =
          random.nextInt(4) == 0 ? aimer.scatter(fault, random) : aimer.aim(fault, random);
      if (placed.kind() == FaultKind.CRASH
          && plan.stream().anyMatch(earlier -> earlier.kind() == FaultKind.CRASH)) {
        placed = aimer.scatter(fault, random);
      }
      if (scale != null && placed.kind() != FaultKind.CRASH && random.nextInt(5) == 0) {
        placed = aimer.endAtTimer(placed, 4 * scale.nanos(), calm.latency().maxNanos(), random);
      }
      plan.add(placed);
    }
    return plan;
  }

  private CalmRun calmRun(Scenario calm) {
    CalmRun last = lastCalmRun.get();
    if (last == null || !last.calm().equals(calm)) {
      Run dry = dryRun(calm, List.of(), MAX_DRY_MOVES);
      last = new CalmRun(calm, dry.trace(), aimerOf(dry, 0));
      lastCalmRun.set(last);
    }
    return last;
  }

  private @Nullable FaultAimer aimerOf(Run dry, long from) {
    return dry.history().ending().error() != null
        ? null
        : new FaultAimer(dry.trace(), bounds.usual().nodes(), from);
  }

  private Run dryRun(Scenario scenario, List<Fault> plan, long maxMoves) {
    List<Fault> simulated = new ArrayList<>(plan);
    simulated.removeIf(fault -> !FaultKind.simulated().contains(fault.kind()));
    return simulator.run(scenario.withPlan(simulated), header, SimulationMode.DRY, maxMoves);
  }

  /** About how many events a run gains if each process requests once more. */
  public long eventsPerRequest() {
    return eventsPerRequest;
  }

  private long eventsOf(int requests) {
    return dryRun(generator(requests).generate(0), List.of(), Long.MAX_VALUE).trace().stream()
        .mapToLong(step -> step.step().effects().size())
        .sum();
  }
}
