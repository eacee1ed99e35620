package dev.beforehand.harness.explore;

import static dev.beforehand.histories.util.TextFormat.count;

import dev.beforehand.explore.StateCondition;
import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.scope.Bound;
import dev.beforehand.explore.scope.Bounds;
import dev.beforehand.explore.scope.ExplorationSettings;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The bounds and limits of an exhaustive search, and any invariants of your own. Bounds say which
 * runs a verdict is about. Limits say when to give up, with the verdict unknown. Each setting
 * changes this object and returns it.
 *
 * <p>A bound that is given is kept exactly. The others are widened for as long as the {@link
 * #budget} lasts. Any of the four durations asks for discrete time, which a protocol that depends
 * on time gets anyway.
 */
public final class Exploration {
  /** The most invariants of one search. */
  public static final int MAX_INVARIANTS = Observation.MAX_INVARIANTS;

  private static final int MAX_BOUND = 1000;
  private static final Duration MAX_DURATION = Duration.ofDays(365);
  private static final long MAX_STATES = 2_000_000_000L;

  /**
   * How far a search has come.
   *
   * @param depth every run of up to this many steps has been tried
   * @param bytes an estimate of the memory that the states take
   */
  public record Status(long states, int depth, long bytes) {}

  private final List<StateCondition> invariants = new ArrayList<>();
  private Bounds given = Bounds.NONE;
  private @Nullable Long budget;
  private long maxStates = MAX_STATES;
  private Duration maxTime = Duration.ofMinutes(10);
  private Consumer<Status> listener = status -> {};

  /** The most faults in one run, of all kinds together. The first scope has 1. */
  public Exploration maxFaults(int count) {
    return count(Bound.FAULTS, count, 1);
  }

  /** The most application messages and local events in one run, together. The first scope has 0. */
  public Exploration appMessages(int count) {
    return count(Bound.APP_MESSAGES, count, 0);
  }

  /**
   * The most timers in one run that run out early: while a message is on its way or a lock is held,
   * or when nobody waits. The first scope has 1. Timers of no length do not count. In discrete
   * time, this bound and {@link #timeouts} have no use.
   */
  public Exploration earlyTimers(int count) {
    return count(Bound.EARLY_TIMERS, count, 0);
  }

  /**
   * The most timers that run out in a row, with no answer to any client, while a client waits and
   * nothing else is obliged to happen. The first scope has 6.
   */
  public Exploration timeouts(int count) {
    return count(Bound.TIMEOUTS, count, 1);
  }

  /**
   * The longest step of time. The default is half the common divisor of the protocol's timers and
   * leases.
   */
  public Exploration tick(Duration length) {
    return duration(Bound.TICK, length, Duration.ofNanos(1));
  }

  /**
   * The longest that a message takes when no fault holds it up. The default is 5 ms, as in the
   * simulator.
   */
  public Exploration maxDelay(Duration length) {
    return duration(Bound.MAX_DELAY, length, Duration.ZERO);
  }

  /**
   * The longest that a client holds the lock, and never past its lease, unless it is paused. The
   * default is the longest lease or, if there is none, starts at a tick more than the longest
   * timer.
   */
  public Exploration maxHold(Duration length) {
    return duration(Bound.MAX_HOLD, length, Duration.ZERO);
  }

  /**
   * How long a run lasts. By default there is no horizon if the states recur, and otherwise it
   * starts at twice the longest timer or lease.
   */
  public Exploration horizon(Duration length) {
    return duration(Bound.HORIZON, length, Duration.ofNanos(1));
  }

  /**
   * How many states may be spent on widening the bounds that were not given. The default is 8
   * million, about ten seconds' worth. With 0, those bounds keep their first values, and nothing is
   * simulated first. Unless it is given, only an eighth is spent once the simulation has violated a
   * promise of the protocol.
   *
   * <p>The clock condition gets a quarter of it if it is searched apart, as it is when no handler
   * reads stamps. The first scope may cost sixteen budgets, or any amount if the number of
   * processes is given.
   */
  public Exploration budget(long states) {
    if (states < 0 || states > MAX_STATES) {
      throw new InputException("the budget must be from 0 to " + MAX_STATES + " states");
    }
    budget = states;
    return this;
  }

  /** Gives up soon after this many states. By default only memory and time limit them. */
  public Exploration maxStates(long count) {
    if (count < 1 || count > MAX_STATES) {
      throw new InputException("the limit of states must be from 1 to " + MAX_STATES);
    }
    maxStates = count;
    return this;
  }

  /** Gives up after this long. The default is 10 minutes. */
  public Exploration maxTime(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new InputException("the limit of time must be more than 0");
    }
    maxTime = limit;
    return this;
  }

  /**
   * Something that must be true in every state. Many threads call the test at once.
   *
   * @param type the class of the protocol's states
   */
  public <S> Exploration invariant(String name, Class<S> type, Predicate<Snapshot<S>> test) {
    if (invariants.size() == MAX_INVARIANTS) {
      throw new InputException("a search takes at most " + MAX_INVARIANTS + " invariants");
    }
    invariants.add(Snapshot.condition(name, StateCondition.Kind.INVARIANT, type, test));
    return this;
  }

  /** Hears now and then how far the search has come. */
  public Exploration onProgress(Consumer<Status> progress) {
    listener = progress;
    return this;
  }

  boolean hasBudget() {
    return budget != null;
  }

  List<StateCondition> invariants() {
    return List.copyOf(invariants);
  }

  ExplorationSettings settings(@Nullable Integer nodes, @Nullable Integer requests) {
    Bounds all = nodes == null ? given : given.with(Bound.PROCESSES, nodes);
    return new ExplorationSettings(
        requests == null ? all : all.with(Bound.REQUESTS, requests),
        Objects.requireNonNullElse(budget, ExplorationSettings.DEFAULT_BUDGET),
        maxStates,
        maxTime,
        (states, depth, bytes) -> listener.accept(new Status(states, depth, bytes)));
  }

  private Exploration count(Bound bound, int count, int least) {
    if (count < least || count > MAX_BOUND) {
      throw new InputException(
          "the number of %s must be from %d to %d".formatted(bound.noun, least, MAX_BOUND));
    }
    given = given.with(bound, count);
    return this;
  }

  private Exploration duration(Bound bound, Duration length, Duration least) {
    if (length.compareTo(least) < 0 || length.compareTo(MAX_DURATION) > 0) {
      throw new InputException(
          "the %s must be %s, and at most 365 days"
              .formatted(bound.noun, least.isZero() ? "0 or more" : "more than 0"));
    }
    given = given.with(bound, length.toNanos());
    return this;
  }
}
