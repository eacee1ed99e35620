package dev.beforehand.explore.system;

import static dev.beforehand.histories.util.TextFormat.count;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What to explore: a protocol, the faults that may strike it, and the bounds.
 *
 * @param requests how often each process requests, or {@link Traits#UNBOUNDED}
 */
public record ExplorationScope(
    StepFunction function, int requests, Set<FaultKind> faults, ExplorationSettings settings) {
  /** The most processes. Hardly any protocol can be searched to the end with even five. */
  private static final int MAX_NODES = 15;

  public ExplorationScope {
    if (function.nodes() > MAX_NODES) {
      throw new InputException("the model checker takes at most " + MAX_NODES + " processes");
    }
    if (requests < 1) {
      throw new InputException("the number of requests must be at least 1");
    }
    for (FaultKind kind : faults) {
      if (!FaultKind.simulated().contains(kind)) {
        throw new InputException("the fault " + kind + " needs a real network");
      }
    }
  }

  boolean has(FaultKind kind) {
    return faults.contains(kind);
  }

  /**
   * The bounds in words. Those on timers, and the protocol's own, are named only if they mattered.
   */
  public String describe(boolean hasTimers, boolean hasOwnBound) {
    List<String> parts = new ArrayList<>();
    parts.add(function.nodes() + " processes");
    parts.add(
        requests == Traits.UNBOUNDED
            ? "any number of requests"
            : count(requests, "request") + " each");
    parts.add(atMost(settings.faults(), "fault"));
    parts.add(atMost(settings.appMessages(), "application message"));
    if (hasTimers) {
      parts.add(atMost(settings.earlyTimers(), "early timer"));
      parts.add(atMost(settings.timeouts(), "timeout") + " in a row");
    }
    if (hasOwnBound) {
      parts.add("states within the protocol's own bounds");
    }
    return String.join(", ", parts);
  }

  private static String atMost(int count, String noun) {
    return count == 0 ? "no " + noun + "s" : "at most " + count(count, noun);
  }
}
