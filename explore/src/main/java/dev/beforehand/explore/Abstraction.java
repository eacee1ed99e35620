package dev.beforehand.explore;

import dev.beforehand.explore.process.DeadlineProbe;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.process.ProtocolActivity;
import dev.beforehand.explore.process.TransitionCache;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationScope;
import dev.beforehand.explore.system.StateSchema;
import dev.beforehand.impl.ProcessState;
import dev.beforehand.impl.Traits;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the scopes of a protocol leave out: stamps, time, or the limits on delays. An exploration
 * begins with the least, and starts again with more whenever a search shows that the protocol
 * depends on it.
 */
final class Abstraction {
  /** How a scope treats time. Each keeps more than the one before. */
  enum Timing {
    /** Any step can come at any moment. */
    NONE,
    /** Timers keep their lengths, but messages and holds take any time. */
    TIMERS,
    /** Messages and holds have limits too, which only faults lift. */
    BOUNDED
  }

  // The pilot lets time pass only from deadline to deadline, and so needs no tick of its own.
  private static final long PILOT_TICK = Duration.ofDays(30).toNanos();
  private static final long PILOT_BUDGET = 30_000;
  private static final long PROBING_BUDGET = 10_000;

  private final ExplorationContext context;
  private final Map<Integer, TransitionCache> caches = new HashMap<>();
  private final boolean keepsStamps;
  private boolean awaitsTokens;
  private boolean readsTime;
  private boolean clockReadsTime;
  private Timing timing = Timing.NONE;
  private TimerScale scale = TimerScale.NONE;

  /**
   * The first abstraction of a protocol.
   *
   * @param awaitsTokens whether a fencing token outdates it, as one more property is then judged
   */
  Abstraction(ExplorationContext context, boolean keepsStamps, boolean awaitsTokens) {
    this.context = context;
    this.keepsStamps = keepsStamps;
    this.awaitsTokens = awaitsTokens;
    if (Stream.of(Bound.TICK, Bound.MAX_DELAY, Bound.MAX_HOLD, Bound.HORIZON)
        .anyMatch(context.settings().given()::has)) {
      addTime(Timing.BOUNDED);
    }
  }

  Timing timing() {
    return timing;
  }

  TimerScale scale() {
    return scale;
  }

  boolean readsTime() {
    return readsTime;
  }

  boolean hasStamps() {
    return keepsStamps && context.function().traits().hasClock();
  }

  boolean awaitsTokens() {
    return awaitsTokens;
  }

  ExplorationScope scope(Bounds bounds, List<Predicate<List<ProcessState>>> sought) {
    boolean pilot = bounds.get(Bound.TICK) == PILOT_TICK;
    return new ExplorationScope(
        context.function().traits(),
        pilot ? Set.of() : context.faults(),
        bounds,
        readsTime || pilot,
        !context.activity().timerLengths.isEmpty(),
        scale.longest(),
        sought);
  }

  TransitionCache transitions(int nodes) {
    return caches.computeIfAbsent(nodes, any -> newTransitions(nodes, keepsStamps, null));
  }

  private TransitionCache newTransitions(
      int nodes, boolean stamped, @Nullable DeadlineProbe deadlines) {
    return new TransitionCache(
        context.function().withNodes(nodes),
        stamped,
        clockReadsTime,
        context.activity(),
        deadlines);
  }

  /** Searches a scope with real stamps, for {@link ProtocolActivity#readsStamps} alone. */
  void tryStamps(Bounds scope, long budget) {
    survey(scope, newTransitions(scope.count(Bound.PROCESSES), true, null), budget);
  }

  /** A search that judges nothing, and only shows what the protocol's steps do. */
  private void survey(Bounds scope, TransitionCache transitions, long budget) {
    new BreadthFirstSearch(
            new StateSchema(scope(scope, List.of()), transitions, Set.of(), null, List.of()),
            context)
        .run(seen -> (seen & Observation.FATAL) != 0, budget, false);
  }

  /** The mask of the observations which show that this leaves out too much. */
  long outdatedBy() {
    return Observation.READS_STAMP.bit
        | Observation.READS_TIME.bit
        | Observation.CLOCK_READS_TIME.bit
        | (awaitsTokens ? Observation.NUMBERED.bit : 0)
        | (timing != Timing.BOUNDED && declaresTiming() ? Observation.TIMER.bit : 0);
  }

  /** Adds what these observations call for, but for stamps. */
  void refine(long observed) {
    long news = observed & outdatedBy();
    awaitsTokens &= (news & Observation.NUMBERED.bit) == 0;
    if ((news & Observation.CLOCK_READS_TIME.bit) != 0) {
      clockReadsTime = true;
      readsTime = true;
      caches.clear();
      addTime(Timing.TIMERS);
    }
    readsTime |= (news & Observation.READS_TIME.bit) != 0;
    if ((news & (Observation.READS_TIME.bit | Observation.TIMER.bit)) != 0) {
      addTime(Timing.BOUNDED);
    }
  }

  /** Keeps at least this much of time, at the scale that small pilot searches show. */
  void addTime(Timing least) {
    Bounds pilot =
        Bounds.NONE
            .with(Bound.PROCESSES, context.function().nodes())
            .with(Bound.REQUESTS, 1)
            .with(Bound.FAULTS, 0)
            .with(Bound.APP_MESSAGES, 0)
            .with(Bound.EARLY_TIMERS, 2)
            .with(Bound.TICK, PILOT_TICK)
            .with(Bound.MAX_DELAY, 0)
            .with(Bound.HORIZON, PILOT_TICK);
    int nodes = context.function().nodes();
    for (int requests = 1; requests <= 2; requests++) {
      survey(pilot.with(Bound.TOTAL_REQUESTS, requests), transitions(nodes), PILOT_BUDGET);
    }
    ProtocolActivity activity = context.activity();
    scale = TimerScale.of(activity, 0);
    if (activity.readsTime() && activity.leaseLengths.isEmpty()) {
      // The expiry of a lock that states no lease may lie far beyond its timers.
      DeadlineProbe deadlines = new DeadlineProbe(scale.longest());
      survey(
          pilot.with(Bound.TOTAL_REQUESTS, 2),
          newTransitions(nodes, keepsStamps, deadlines),
          PROBING_BUDGET);
      scale = TimerScale.of(activity, deadlines.longest());
    }
    readsTime |= activity.readsTime();
    timing = activity.readsTime() || timing == Timing.BOUNDED ? Timing.BOUNDED : least;
  }

  /**
   * Whether the protocol says that it is timed, has granted a lease, or assumes something that a
   * slowing fault breaks.
   */
  private boolean declaresTiming() {
    Traits traits = context.function().traits();
    return traits.isTimed()
        || (!context.activity().leaseLengths.isEmpty() && !traits.isAsynchronous())
        || traits.assumptions().stream()
            .anyMatch(
                assumption ->
                    ExplorationScope.SLOWING.stream()
                        .anyMatch(kind -> kind.toString().equals(assumption.fault())));
  }
}
