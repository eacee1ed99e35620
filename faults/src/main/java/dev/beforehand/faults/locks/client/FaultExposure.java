package dev.beforehand.faults.locks.client;

import dev.beforehand.histories.util.TextFormat;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Knows when faults were in force on each client of a run, and so which failed calls no fault
 * explains. Times are those of {@link System#nanoTime}.
 */
public final class FaultExposure {
  private static final String ALL = "";

  private final Map<String, Integer> inForce = new HashMap<>();
  private final Map<String, Long> healedAt = new HashMap<>();
  private int unexplained;
  private @Nullable String firstUnexplained;

  /** Notes that a fault begins on a client, or on all if it is null, and returns what ends it. */
  public synchronized Runnable begin(@Nullable String client) {
    String target = client == null ? ALL : client;
    inForce.merge(target, 1, Integer::sum);
    return () -> end(target);
  }

  private synchronized void end(String target) {
    inForce.merge(target, -1, Integer::sum);
    healedAt.put(target, System.nanoTime());
  }

  /** Whether a fault is in force on the client, or has been since that time. */
  public synchronized boolean struck(String client, long since) {
    return wasOn(client, since) || wasOn(ALL, since);
  }

  private boolean wasOn(String target, long since) {
    Long healed = healedAt.get(target);
    return inForce.getOrDefault(target, 0) > 0 || (healed != null && healed - since >= 0);
  }

  /**
   * Notes a failed call. A fault explains it if it was in force anywhere during the call, or has
   * struck this connection of the client, which may never recover.
   */
  synchronized void failed(String client, String call, TimedClient.CallFailedException failure) {
    boolean explained =
        struck(client, failure.connectedAt)
            || inForce.keySet().stream().anyMatch(target -> wasOn(target, failure.calledAt));
    if (!explained && unexplained++ == 0) {
      firstUnexplained = "%s's %s: %s".formatted(client, call, failure.reason());
    }
  }

  /** Tells of the calls that failed with no fault to explain it, if there were any. */
  public synchronized @Nullable String unexplainedFailures() {
    return unexplained == 0
        ? null
        : "%s failed with no fault in force, first %s"
            .formatted(TextFormat.count(unexplained, "call"), firstUnexplained);
  }
}
