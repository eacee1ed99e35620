package dev.beforehand.explore;

import dev.beforehand.checker.Checker;
import dev.beforehand.explore.Abstraction.Timing;
import dev.beforehand.explore.BoundedCheck.CheckedScope;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.impl.Traits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The values of the bounds that the user did not give: those of the first scope, and the next ones
 * for each.
 */
record BoundChoices(ExplorationContext context, Abstraction abstraction) {
  /** In the order in which they are tried, which is most often the order of cost. */
  static final List<Bound> WIDENED =
      List.of(
          Bound.TIMEOUTS,
          Bound.EARLY_TIMERS,
          Bound.FAULTS,
          Bound.HORIZON,
          Bound.MAX_HOLD,
          Bound.MAX_DELAY,
          Bound.TOTAL_REQUESTS,
          Bound.REQUESTS,
          Bound.IDLE_START,
          Bound.APP_MESSAGES,
          Bound.PROCESSES,
          Bound.TICK);

  private static final int MAX_PROCESSES = 7;
  private static final int MAX_COUNT = 8;
  private static final int MAX_TIMEOUTS = 96;

  // How many times finer than at first the tick may get, and how many times longer than the longest
  // timer a hold and a run.
  private static final int MAX_REFINEMENT = 4;
  private static final int MAX_HOLD_FACTOR = 4;
  private static final int MAX_HORIZON_FACTOR = 32;

  boolean isGiven(Bound bound) {
    return context.settings().given().has(bound);
  }

  /** The first scope. Bounds that were not given come from {@code start} if it has them. */
  Bounds first(Bounds start) {
    Map<Bound, Long> values = new HashMap<>(start.values());
    values.putAll(context.settings().given().values());
    boolean endless = context.function().traits().requests() == Traits.UNBOUNDED;
    Bounds bounds =
        new Bounds(values)
            .withDefault(Bound.PROCESSES, context.function().nodes())
            .withDefault(Bound.REQUESTS, endless ? Traits.UNBOUNDED : 1)
            .withDefault(Bound.FAULTS, 1)
            .withDefault(Bound.APP_MESSAGES, 0);
    if (abstraction.timing() == Timing.NONE) {
      return bounds.withDefault(Bound.EARLY_TIMERS, 1).withDefault(Bound.TIMEOUTS, 6);
    }
    TimerScale scale = abstraction.scale();
    bounds =
        bounds
            .without(Bound.EARLY_TIMERS)
            .without(Bound.TIMEOUTS)
            .withDefault(Bound.TICK, scale.tick());
    long horizon = scale.equals(TimerScale.NONE) ? bounds.get(Bound.TICK) : 2 * scale.longest();
    if (abstraction.timing() == Timing.BOUNDED) {
      // A longer delay than that of the simulator's healthy network would accuse right protocols.
      bounds =
          bounds
              .withDefault(Bound.MAX_DELAY, ScenarioGenerator.MAX_LATENCY_NANOS)
              .withDefault(Bound.MAX_HOLD, scale.hold());
      horizon = Math.max(horizon, bounds.get(Bound.MAX_HOLD) + 4 * bounds.get(Bound.MAX_DELAY));
    }
    return (abstraction.readsTime() ? bounds.with(Bound.IDLE_START, 0) : bounds)
        .withDefault(Bound.HORIZON, horizon);
  }

  /**
   * Small parts of a scope in discrete time, smallest first: a coarse tick, two or three requests
   * in all, and at first no delays. Their runs are among the scope's, and they reach a late
   * violation that it is too large for.
   */
  List<Bounds> parts(Bounds scope) {
    if (abstraction.timing() != Timing.BOUNDED || scope.get(Bound.REQUESTS) == Traits.UNBOUNDED) {
      return List.of();
    }
    Bounds two = scope.with(Bound.TOTAL_REQUESTS, 2);
    Bounds coarse = coarse(two);
    Bounds instant = coarse.with(Bound.MAX_DELAY, 0);
    // A late release frees the lock of the next holder, which only a third request shows.
    Bounds three = instant.with(Bound.TOTAL_REQUESTS, 3);
    boolean allowsThree = scope.get(Bound.PROCESSES) * scope.get(Bound.REQUESTS) > 2;
    return Stream.of(instant, allowsThree ? three : instant, coarse)
        .distinct()
        .filter(part -> !part.equals(two) || scope.get(Bound.PROCESSES) > 2)
        .toList();
  }

  /**
   * Small scopes beside the first, in which a process asks twice. In discrete time they are coarse,
   * since a second request multiplies the states of a fine one beyond any budget.
   */
  List<Bounds> neighbours(Bounds first) {
    Bounds pair =
        isGiven(Bound.PROCESSES) || !context.function().traits().fits(2)
            ? first
            : first.with(Bound.PROCESSES, 2);
    if (abstraction.timing() != Timing.BOUNDED
        || isGiven(Bound.REQUESTS)
        || first.get(Bound.REQUESTS) == Traits.UNBOUNDED) {
      return List.of(pair);
    }
    Bounds twice = coarse(pair).with(Bound.REQUESTS, 2).with(Bound.TOTAL_REQUESTS, 3);
    return List.of(pair, isGiven(Bound.MAX_DELAY) ? twice : twice.with(Bound.MAX_DELAY, 0));
  }

  /**
   * Whether a first scope that is too large may give way to one with two requests in all. Each
   * client that chooses among calls multiplies the states.
   */
  boolean mayLimitRequests(Bounds first) {
    Traits traits = context.function().traits();
    int processes = first.count(Bound.PROCESSES);
    return !isGiven(Bound.REQUESTS)
        && first.get(Bound.REQUESTS) == 1
        && processes - traits.firstClient(processes) > 2
        && context.function().offersChoice();
  }

  /** The scope with a tick of about the longest timer, unless one is given. */
  private Bounds coarse(Bounds scope) {
    long tick = scope.get(Bound.TICK);
    return isGiven(Bound.TICK)
        ? scope
        : scope.with(Bound.TICK, Math.max(1, abstraction.scale().longest() / tick) * tick);
  }

  /** The scope with one bound a step wider, unless that is given or has gone far enough. */
  Optional<Bounds> widened(Bounds scope, Bound bound) {
    long value = scope.get(bound);
    if (isGiven(bound) || !scope.has(bound)) {
      return Optional.empty();
    }
    TimerScale scale = abstraction.scale();
    boolean atEnd =
        switch (bound) {
          case PROCESSES -> value >= MAX_PROCESSES;
          case REQUESTS -> value >= MAX_COUNT || value + 1 >= scope.get(Bound.TOTAL_REQUESTS);
          case TIMEOUTS -> value >= MAX_TIMEOUTS;
          case TICK ->
              (value % 2 != 0 && value <= scale.tick()) || value * MAX_REFINEMENT <= scale.tick();
          case MAX_HOLD -> value >= MAX_HOLD_FACTOR * scale.longest();
          case IDLE_START, MAX_DELAY -> value > 0;
          case HORIZON -> value >= MAX_HORIZON_FACTOR * scale.longest();
          case FAULTS ->
              value
                  >= (context.faults().equals(Set.of(FaultKind.CRASH))
                      ? minority(scope)
                      : MAX_COUNT);
          default -> value >= MAX_COUNT;
        };
    if (atEnd) {
      return Optional.empty();
    }
    Bounds wider =
        scope.with(
            bound,
            switch (bound) {
              case TIMEOUTS, MAX_HOLD, HORIZON -> 2 * value;
              case TICK -> value > scale.tick() ? finerTick(value, scale.tick()) : value / 2;
              case IDLE_START -> scale.longest();
              case MAX_DELAY -> ScenarioGenerator.MAX_LATENCY_NANOS;
              case TOTAL_REQUESTS ->
                  value + 1 < scope.get(Bound.PROCESSES) * scope.get(Bound.REQUESTS)
                      ? value + 1
                      : Bounds.UNLIMITED;
              default -> value + 1;
            });
    return Optional.of(keepingMajority(wider));
  }

  /**
   * Hardly any protocol promises to outlive the loss of a majority, so the user must ask for that.
   */
  private Bounds keepingMajority(Bounds scope) {
    boolean limitsCrashes =
        !isGiven(Bound.FAULTS)
            && scope.get(Bound.FAULTS) > 1
            && context.faults().contains(FaultKind.CRASH);
    return limitsCrashes ? scope.with(Bound.CRASHES, minority(scope)) : scope;
  }

  /** The scope that has a simulated run, as far as the given bounds and the widest ones allow. */
  Bounds around(Bounds needed) {
    Bounds least = Bounds.NONE;
    for (Bound bound :
        List.of(
            Bound.PROCESSES,
            Bound.REQUESTS,
            Bound.FAULTS,
            Bound.APP_MESSAGES,
            Bound.EARLY_TIMERS)) {
      least =
          least.with(
              bound,
              Math.max(
                  bound == Bound.APP_MESSAGES ? 0 : 1, Math.min(needed.get(bound), MAX_COUNT)));
    }
    Bounds scope = keepingMajority(first(least));
    long total = needed.get(Bound.TOTAL_REQUESTS);
    return total < scope.get(Bound.PROCESSES) * scope.get(Bound.REQUESTS)
            && scope.get(Bound.REQUESTS) != Traits.UNBOUNDED
        ? scope.with(Bound.TOTAL_REQUESTS, total)
        : scope;
  }

  /**
   * Parts of a scope that is too large, with one request in all or none. From these, the bounds on
   * timers and faults can still be widened.
   */
  List<Bounds> withFewRequests(Bounds scope) {
    return scope.get(Bound.REQUESTS) == Traits.UNBOUNDED
        ? List.of()
        : List.of(scope.with(Bound.TOTAL_REQUESTS, 1), scope.with(Bound.TOTAL_REQUESTS, 0));
  }

  /**
   * The largest multiple of the first tick that divides a coarser one, so that no instant is lost.
   */
  private static long finerTick(long coarse, long first) {
    long parts = coarse / first;
    return coarse
        / LongStream.rangeClosed(2, parts)
            .filter(divisor -> parts % divisor == 0)
            .findFirst()
            .orElse(2);
  }

  private long minority(Bounds scope) {
    int servers = context.function().traits().serverCount(scope.count(Bound.PROCESSES));
    return Math.max(1, (servers - 1) / 2);
  }

  /** Whether a bound kept a run of this scope from going on in a way that could matter. */
  boolean cuts(Bound bound, CheckedScope scope) {
    return scope.bounds().has(bound)
        && switch (bound) {
          case PROCESSES, TICK, TOTAL_REQUESTS, CRASHES, IDLE_START -> true;
          case REQUESTS ->
              scope.bounds().get(bound) != Traits.UNBOUNDED
                  && (scope.saw(Observation.ANSWER) || scope.saw(Observation.REQUEST_FAILS));
          case FAULTS -> scope.saw(Observation.CUT_BY_FAULTS);
          // They change nothing but stamps, and which requests happen before which.
          case APP_MESSAGES ->
              abstraction.hasStamps() || scope.answers().containsKey(Checker.ORDER.name());
          case EARLY_TIMERS, HORIZON -> scope.saw(Observation.CUT_BY_TIME);
          case TIMEOUTS -> scope.saw(Observation.TIMEOUTS_EXHAUSTED);
          case MAX_DELAY -> scope.saw(Observation.CUT_BY_DELAY);
          case MAX_HOLD -> scope.saw(Observation.CUT_BY_HOLD);
        };
  }
}
