package dev.beforehand.explore.system;

import dev.beforehand.checker.Monitor;
import dev.beforehand.explore.scope.ExplorationScope;

/**
 * A monitor with its two bits among a search's observations.
 *
 * @param violated says that some run violates it
 * @param tested says that some run put it to the test
 */
public record ObservedMonitor(Monitor<?> monitor, long violated, long tested) {

  /** Whether its verdict on a run can depend on how that run ends. */
  public boolean needsRest(ExplorationScope scope) {
    return !monitor.isSafety() || scope.hasFinalCalls();
  }
}
