package dev.beforehand.explore.system;

import dev.beforehand.impl.ProcessState;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * The bounds, which say what runs a verdict is about, and the limits, which say when to give up.
 *
 * @param faults the most faults in one run, of all kinds together
 * @param appMessages the most application messages and local events in one run
 * @param earlyTimers the most timers in one run that fire while something else is obliged to
 *     happen, or while no client waits
 * @param timeouts the most other timers that fire in a row with no answer to any client
 */
public record ExplorationSettings(
    int faults,
    int appMessages,
    int earlyTimers,
    int timeouts,
    List<NamedInvariant> invariants,
    long budget,
    long maxStates,
    Duration maxTime,
    StatusListener listener) {

  /**
   * A condition on the states of all processes.
   *
   * @param mustReach whether it must be true in some reachable state, and not in all
   */
  public record NamedInvariant(String name, Predicate<List<ProcessState>> test, boolean mustReach) {
    public NamedInvariant(String name, Predicate<List<ProcessState>> test) {
      this(name, test, false);
    }
  }

  /** Is told now and then of the states found, the depth finished and the memory in use. */
  public interface StatusListener {
    void accept(long states, int depth, long bytes);
  }
}
