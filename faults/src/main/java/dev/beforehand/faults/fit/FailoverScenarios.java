package dev.beforehand.faults.fit;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.LoadSettings.LongWaits;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.SchedulingBias;
import dev.beforehand.faults.fit.FittedScenarios.Bounds;
import dev.beforehand.faults.fit.TimeScales.Scale;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Invocation;
import dev.beforehand.impl.Workload;
import dev.beforehand.impl.step.Effect;
import dev.beforehand.impl.step.StepFunction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws scenarios in which the busiest server, usually a leader, is out for longer than the others
 * take to replace it, while clients call before, during and after that. The timers of threads
 * mostly poll, and do not tell how long a library takes to start or to fail over. So pilot runs
 * measure both, as its clients see them. Thread-safe.
 */
final class FailoverScenarios {
  /** The kinds of fault that can take a whole server out. */
  private static final Set<FaultKind> KINDS =
      Set.of(
          FaultKind.DELAY,
          FaultKind.PAUSE,
          FaultKind.PARTITION,
          FaultKind.LOSS,
          FaultKind.CRASH,
          FaultKind.RESTART);

  private static final int PILOT_REQUESTS = 12;
  private static final long MAX_MOVES = 20_000;
  private static final long MAX_NANOS = 300 * Durations.SECOND;
  private static final long LEAST_NANOS = 4 * ScenarioGenerator.MAX_LATENCY_NANOS;

  /** Makes runs that are not judged. */
  interface DryRuns {
    List<TracedStep> trace(Scenario scenario, long maxMoves);
  }

  private final Workload<?> workload;
  private final int servers;
  private final Bounds bounds;
  private final DryRuns dryRuns;
  private final long startUpNanos;
  // It is 0 if no pilot saw the others take over.
  private final long failoverNanos;

  /** Makes the pilot runs. */
  FailoverScenarios(StepFunction function, Bounds bounds, DryRuns dryRuns) {
    this.workload = function.traits().workload();
    this.servers = function.servers().size();
    this.bounds = bounds;
    this.dryRuns = dryRuns;
    Scenario plain = new ScenarioGenerator(function.nodes(), 1, Set.of(), 1).generate(0);
    Scenario pilot =
        plain.withLoad(
            plain
                .load()
                .withRequests(
                    bounds.variesRequests()
                        ? PILOT_REQUESTS
                        : Math.min(PILOT_REQUESTS, bounds.usual().requests())));
    this.startUpNanos = measureStartUp(pilot);
    this.failoverNanos = arePossible() && servers > 1 ? measureFailover(pilot) : 0;
  }

  /** The share of the seeds that get these scenarios. */
  double share() {
    return !arePossible() ? 0 : failoverNanos > 0 ? 0.5 : 0.2;
  }

  private boolean arePossible() {
    return bounds.plan() == null && bounds.usual().faults().stream().anyMatch(KINDS::contains);
  }

  /** Clients that are refused at once would use up their calls, so each try begins later. */
  private long measureStartUp(Scenario pilot) {
    for (long start = 0; start <= MAX_NANOS; start = Math.max(Durations.SECOND / 2, 2 * start)) {
      List<TracedStep> trace =
          dryRuns.trace(pilot.withLoad(pilot.load().startingAt(start)), MAX_MOVES);
      OptionalLong served = firstUpdate(trace, 0, Fault.ANY);
      if (served.isPresent() || isCutShort(trace)) {
        return served.orElse(0);
      }
    }
    return 0;
  }

  /** Each try spreads the calls over a longer outage, until the others serve one. */
  private long measureFailover(Scenario pilot) {
    LoadSettings load = pilot.load().startingAt(2 * startUpNanos);
    List<TracedStep> calm = whileClientsCall(dryRuns.trace(pilot.withLoad(load), MAX_MOVES));
    int busiest = busiest(calm);
    for (long length = Durations.SECOND; length <= MAX_NANOS; length *= 4) {
      Fault cut =
          Fault.partition(
              Duration.ofNanos(load.startNanos()), Duration.ofNanos(length), List.of(busiest));
      LoadSettings spread = load.withThink(new DurationRange(0, 2 * length / load.requests()));
      List<TracedStep> trace =
          dryRuns.trace(pilot.withLoad(spread).withPlan(List.of(cut)), MAX_MOVES);
      long served = firstUpdate(trace, cut.startNanos(), busiest).orElse(Long.MAX_VALUE);
      if (served < cut.endNanos()) {
        return Math.max(LEAST_NANOS, served - cut.startNanos());
      } else if (isCutShort(trace)) {
        break;
      }
    }
    return 0;
  }

  /** Whether a longer run would show no more, since this one had no call or too many steps. */
  private static boolean isCutShort(List<TracedStep> trace) {
    return trace.size() > MAX_MOVES / 2 || whileClientsCall(trace).isEmpty();
  }

  /**
   * When the first call succeeds that is made from this time on, at any process but one. Reads do
   * not count, since a server may answer them alone.
   */
  private OptionalLong firstUpdate(List<TracedStep> trace, long from, int except) {
    boolean[] updating = new boolean[bounds.usual().nodes()];
    for (TracedStep step : trace) {
      for (Effect effect : step.step().effects()) {
        if (effect instanceof Effect.Invoke call) {
          updating[step.process()] =
              step.time() >= from
                  && step.process() != except
                  && !workload.isRead(new Invocation(call.f(), call.key(), call.argument()));
        } else if (effect instanceof Effect.Ok && updating[step.process()]) {
          return OptionalLong.of(step.time());
        }
      }
    }
    return OptionalLong.empty();
  }

  /** The steps from the first call of the load to its last. */
  private static List<TracedStep> whileClientsCall(List<TracedStep> trace) {
    int[] calls =
        IntStream.range(0, trace.size())
            .filter(
                i ->
                    trace.get(i).step().effects().stream()
                        .anyMatch(
                            effect -> effect instanceof Effect.Invoke call && !call.isFinal()))
            .toArray();
    return calls.length == 0 ? List.of() : trace.subList(calls[0], calls[calls.length - 1] + 1);
  }

  /** The server that sends and receives the most messages in these steps. */
  private int busiest(List<TracedStep> steps) {
    int[] messages = new int[bounds.usual().nodes()];
    for (TracedStep step : steps) {
      for (Effect effect : step.step().effects()) {
        messages[step.process()] +=
            effect instanceof Effect.Send || effect instanceof Effect.Receive ? 1 : 0;
      }
    }
    return IntStream.range(0, servers)
        .boxed()
        .max(Comparator.comparingInt(server -> messages[server]))
        .orElse(0);
  }

  /** In most scenarios, the clients begin only when the service is likely to be up. */
  Scenario afterStartUp(Scenario plain) {
    SplittableRandom random = new SplittableRandom(~plain.seed());
    long start =
        random.nextInt(5) == 0 ? 0 : new DurationRange(startUpNanos, 2 * startUpNanos).draw(random);
    return plain.withLoad(plain.load().startingAt(start));
  }

  /** The plain scenario with an outage, or two in a row, in place of its faults. */
  Scenario draw(Scenario plain, TimeScales scales, SplittableRandom random) {
    long failover = drawFailover(scales, random);
    List<Fault> able = new ArrayList<>(plain.plan());
    able.removeIf(fault -> !KINDS.contains(fault.kind()));
    DurationRange lengths = new DurationRange(failover, 3 * failover);
    long length = lengths.draw(random);
    Scenario calm =
        new Scenario(
            plain.nodes(),
            spread(plain.load(), length + failover, random),
            plain.latency(),
            List.of(),
            plain.seed(),
            SchedulingBias.NONE,
            Math.max(ScenarioGenerator.LONGEST_FAULT_NANOS, lengths.maxNanos()),
            null);
    // The run is the same with fewer requests, until a client has made those.
    LoadSettings opening = calm.load().withRequests(Math.max(1, calm.load().requests() / 5));
    List<TracedStep> steps = whileClientsCall(dryRuns.trace(calm.withLoad(opening), MAX_MOVES));
    if (steps.isEmpty()) {
      return plain;
    }
    int server = random.nextInt(5) == 0 ? random.nextInt(servers) : busiest(steps);
    long start = new FaultAimer(steps, plain.nodes(), 0).anyKindOfStep(random).time();
    List<Fault> plan = new ArrayList<>();
    do {
      Fault fault = able.remove(random.nextInt(able.size()));
      plan.add(outage(fault, server, start, length));
      server = random.nextInt(servers);
      start += new DurationRange(failover, length + failover).draw(random);
      length = lengths.draw(random);
    } while (!able.isEmpty() && random.nextInt(4) == 0);
    return calm.withPlan(plan);
  }

  /** A service with no leader serves again at once, yet may drop a member after a timeout. */
  private long drawFailover(TimeScales scales, SplittableRandom random) {
    Scale timeout =
        failoverNanos == 0 || random.nextInt(4) == 0 ? scales.drawTimeout(random) : null;
    return Math.max(Math.max(LEAST_NANOS, failoverNanos), timeout == null ? 0 : timeout.nanos());
  }

  /**
   * The load, evenly or in bursts, over up to this length of time. Calls that block take up the
   * rest.
   */
  private LoadSettings spread(LoadSettings load, long length, SplittableRandom random) {
    int growth =
        bounds.variesRequests()
            ? random.nextInt(FittedScenarios.MAX_GROWTH / 2, FittedScenarios.MAX_GROWTH + 1)
            : 1;
    LoadSettings grown = load.withRequests(load.requests() * growth);
    long think = length / grown.requests() / (1 + random.nextInt(2));
    return random.nextBoolean()
        ? grown.withThink(new DurationRange(0, 2 * think))
        : grown.withLongWaits(new LongWaits(3 * think, 0.25, random.nextBoolean() ? 0 : 0.25));
  }

  /** A fault of this one's kind that takes the server out, at a step or just after it. */
  private static Fault outage(Fault fault, int server, long stepNanos, long length) {
    Duration start = Duration.ofNanos(stepNanos + (FaultAimer.actsOnSending(fault) ? 0 : 1));
    Duration lasting = Duration.ofNanos(length);
    return switch (fault.kind()) {
      case DELAY -> Fault.delayUntilEnd(start, lasting, server, Fault.ANY).inBothDirections();
      case LOSS -> Fault.loss(start, lasting, server, Fault.ANY, 1).inBothDirections();
      case PAUSE -> Fault.pause(start, lasting, server);
      case CRASH -> Fault.crash(start, server);
      case RESTART -> Fault.restart(start, lasting, server);
      default -> Fault.partition(start, lasting, server, Fault.ANY).inBothDirections();
    };
  }
}
