package dev.beforehand.harness.explore;

import dev.beforehand.explore.process.Observation;
import dev.beforehand.explore.system.ExplorationSettings;
import dev.beforehand.explore.system.ExplorationSettings.NamedInvariant;
import dev.beforehand.histories.InputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The bounds and limits of an exhaustive search, and any invariants of your own. Bounds say which
 * runs a verdict is about. Limits say when to give up, with the verdict unknown. Each setting
 * changes this object and returns it.
 */
public final class Exploration {
  /** The most invariants of one search. */
  public static final int MAX_INVARIANTS = Observation.MAX_INVARIANTS;

  private static final int MAX_BOUND = 1000;
  private static final long MAX_STATES = 2_000_000_000L;

  /**
   * How far a search has come.
   *
   * @param depth every run of up to this many steps has been tried
   * @param bytes an estimate of the memory that the states take
   */
  public record Status(long states, int depth, long bytes) {}

  private final List<NamedInvariant> invariants = new ArrayList<>();
  private int faults = 1;
  private int appMessages;
  private int earlyTimers = 1;
  private int timeouts = 6;
  private long budget = 8_000_000;
  private long maxStates = MAX_STATES;
  private Duration maxTime = Duration.ofMinutes(10);
  private Consumer<Status> listener = status -> {};

  /** The most faults in one run, of all kinds together. The default is 1. */
  public Exploration maxFaults(int count) {
    faults = bound("faults", count, 1);
    return this;
  }

  /** The most application messages and local events in one run, together. The default is 0. */
  public Exploration appMessages(int count) {
    appMessages = bound("application messages", count, 0);
    return this;
  }

  /**
   * The most timers in one run that run out early: while a message is on its way or a lock is held,
   * or when nobody waits. The default is 1. Timers of no length do not count.
   */
  public Exploration earlyTimers(int count) {
    earlyTimers = bound("early timers", count, 0);
    return this;
  }

  /**
   * The most timers that run out in a row, with no answer to any client, while a client waits and
   * nothing else is obliged to happen. The default is 6.
   */
  public Exploration timeouts(int count) {
    timeouts = bound("timeouts", count, 1);
    return this;
  }

  /**
   * How many states may be spent on widening the bounds that were not given. The default is 8
   * million, about ten seconds' worth. With 0, those bounds keep their first values.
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
    invariants.add(new NamedInvariant(name, processes -> test.test(Snapshot.of(processes, type))));
    return this;
  }

  /** Hears now and then how far the search has come. */
  public Exploration onProgress(Consumer<Status> progress) {
    listener = progress;
    return this;
  }

  ExplorationSettings settings(List<NamedInvariant> more) {
    List<NamedInvariant> all = Stream.concat(invariants.stream(), more.stream()).toList();
    if (all.size() > MAX_INVARIANTS) {
      throw new InputException("a search takes at most " + MAX_INVARIANTS + " invariants");
    }
    return new ExplorationSettings(
        faults,
        appMessages,
        earlyTimers,
        timeouts,
        all,
        budget,
        maxStates,
        maxTime,
        (states, depth, bytes) -> listener.accept(new Status(states, depth, bytes)));
  }

  private static int bound(String what, int count, int least) {
    if (count < least || count > MAX_BOUND) {
      throw new InputException(
          "the number of %s must be from %d to %d".formatted(what, least, MAX_BOUND));
    }
    return count;
  }
}
