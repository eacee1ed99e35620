package dev.beforehand.explore.scope;

import dev.beforehand.histories.InputException;
import java.time.Duration;

/**
 * What the user asks of an exploration: the bounds, which say what runs a verdict is about, and the
 * limits, which say when to give up.
 *
 * @param given the bounds that are kept exactly; the model checker chooses the others
 * @param budget how many states may be spent on widening those others
 * @param firstBudget how many states the first scope may cost beside that
 */
public record ExplorationSettings(
    Bounds given,
    long budget,
    long firstBudget,
    long maxStates,
    Duration maxTime,
    StatusListener listener) {
  /** About ten seconds of search. */
  public static final long DEFAULT_BUDGET = 8_000_000;

  private static final int FIRST_BUDGETS = 16;

  /** The most processes. Hardly any protocol can be searched to the end with even five. */
  private static final int MAX_NODES = 15;

  /** Is told now and then of the states found, the depth finished and the memory in use. */
  public interface StatusListener {
    void accept(long states, int depth, long bytes);
  }

  public ExplorationSettings {
    if (given.has(Bound.PROCESSES) && given.get(Bound.PROCESSES) > MAX_NODES) {
      throw new InputException("the model checker takes at most " + MAX_NODES + " processes");
    }
    if (given.get(Bound.REQUESTS) < 1) {
      throw new InputException("the number of requests must be at least 1");
    }
  }

  /** Settings whose first scope has a generous budget, and none if the user chose its size. */
  public ExplorationSettings(
      Bounds given, long budget, long maxStates, Duration maxTime, StatusListener listener) {
    this(
        given,
        budget,
        budget == 0 || given.has(Bound.PROCESSES)
            ? Long.MAX_VALUE
            : FIRST_BUDGETS * Math.max(budget, DEFAULT_BUDGET),
        maxStates,
        maxTime,
        listener);
  }

  /** These settings for a protocol that is known to be wrong, and so is not worth a long wait. */
  public ExplorationSettings brief() {
    return new ExplorationSettings(given, budget / 8, budget / 8, maxStates, maxTime, listener);
  }
}
