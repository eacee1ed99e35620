package dev.beforehand.faults.sim;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.LockWorkload;
import dev.beforehand.faults.run.ProgressTimeout;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Traits;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to end a simulated run whose queue of moves never empties, and whether the run then
 * counts as settled, stuck or flooded with messages.
 */
final class TerminationDetector {
  private static final String ADVICE = " (if that is by design, say Traits.neverQuiet)";

  private final LockWorkload workload;
  private final SimulatedCluster cluster;
  private final boolean neverQuiet;
  private final long healed;
  private final int maxInFlight;
  private final int maxStepsWithoutClient;
  private final ProgressTimeout timeout;
  private long lastFault;
  private int faultsSeen;
  private long activeSeen;
  private int steps;

  TerminationDetector(
      Scenario scenario, Traits traits, LockWorkload workload, SimulatedCluster cluster) {
    this.workload = workload;
    this.cluster = cluster;
    this.neverQuiet = traits.isNeverQuiet();
    int links = scenario.nodes() * scenario.nodes();
    this.maxInFlight = 50_000 + 20 * links;
    this.maxStepsWithoutClient = 300_000 + 100 * links;
    this.healed = scenario.healedNanos();
    this.timeout = new ProgressTimeout(scenario);
  }

  void allowFor(long nanos) {
    timeout.allowFor(nanos);
  }

  /** Whether timers are no longer run, since the workload has ended and nobody waits. */
  boolean isWindingDown(long time) {
    return time > quietSince() + ProgressTimeout.GRACE_NANOS && workload.isDone();
  }

  /** How the run ends, if it should end before a step that is due at this time. */
  @Nullable Ending endingBefore(long time) {
    if (cluster.faultCount() > faultsSeen) {
      faultsSeen = cluster.faultCount();
      lastFault = cluster.time();
    }
    steps = workload.lastActive() == activeSeen ? steps + 1 : 0;
    activeSeen = workload.lastActive();
    if (cluster.inFlight() > maxInFlight) {
      return flood(maxInFlight + " messages are in flight");
    }
    if (steps > maxStepsWithoutClient) {
      if (neverQuiet) {
        // On links with no latency, time stands still and would never wind the run down.
        boolean done = healed <= time && workload.isDone();
        return done ? Ending.SETTLED : Ending.UNSETTLED;
      }
      return time - activeSeen < ProgressTimeout.MIN_NANOS
          ? flood(maxStepsWithoutClient + " steps have served no client" + ADVICE)
          : Ending.UNSETTLED;
    }
    if (neverQuiet && isWindingDown(time)) {
      return Ending.SETTLED;
    }
    if (time - quietSince() <= timeout.nanos() || workload.hasScheduledCall()) {
      return null;
    }
    if (workload.hasWaitingClient()) {
      return Ending.gaveUp(time, timeout.nanos());
    }
    return cluster.inFlight() == 0
        ? Ending.SETTLED
        : flood(
            "messages still cause messages %s after the workload ended"
                    .formatted(Durations.format(timeout.nanos()))
                + ADVICE);
  }

  private long quietSince() {
    return Math.max(Math.max(healed, lastFault), workload.lastActive());
  }

  private Ending flood(String sign) {
    return Ending.failed(cluster.lastHandler() + " is part of a flood that never ends: " + sign);
  }
}
