package dev.beforehand.faults.sim;

import static dev.beforehand.histories.Durations.SECOND;

import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Ending;
import dev.beforehand.impl.Traits;
import org.jspecify.annotations.Nullable;

/** Decides when a run that does not fall silent by itself has gone on for long enough. */
final class Cutoff {
  private static final long MIN_PATIENCE_NANOS = 10 * SECOND;
  private static final long MAX_PATIENCE_NANOS = 30 * 24 * 3600 * SECOND;
  // After the workload, timers go on for this long, which lets a late one do its harm.
  private static final long GRACE_NANOS = SECOND / 5;

  private final Clients clients;
  private final Cluster cluster;
  private final boolean neverQuiet;
  private final long healed;
  private final int maxInFlight;
  private final int maxStepsWithoutClient;
  private long patience;
  private long lastFault;
  private int faultsSeen;
  private long activeSeen;
  private int steps;

  Cutoff(Scenario scenario, Traits traits, Clients clients, Cluster cluster) {
    this.clients = clients;
    this.cluster = cluster;
    this.neverQuiet = traits.isNeverQuiet();
    int links = scenario.nodes() * scenario.nodes();
    this.maxInFlight = 50_000 + 20 * links;
    this.maxStepsWithoutClient = 300_000 + 100 * links;
    this.healed = scenario.healedNanos();
    this.patience = Math.max(MIN_PATIENCE_NANOS, 100 * scenario.latency().maxNanos());
    scenario.plan().stream()
        .filter(fault -> fault.kind() == FaultKind.DELAY)
        .forEach(fault -> allowFor(fault.amount()));
  }

  /** A protocol that waits for a long timer is not stuck, so patience grows with its timers. */
  void allowFor(long nanos) {
    patience = Math.max(patience, Math.min(10 * nanos, MAX_PATIENCE_NANOS));
  }

  /** Whether timers are no longer run, since the workload has ended and nobody waits. */
  boolean isWindingDown(long time) {
    return time > quietSince() + GRACE_NANOS && !clients.anyPlans() && !clients.anyWaits();
  }

  /** How the run ends, if it should end before a step that is due at this time. */
  @Nullable Ending before(long time) {
    if (cluster.faultCount() > faultsSeen) {
      faultsSeen = cluster.faultCount();
      lastFault = cluster.time();
    }
    steps = clients.lastActive() == activeSeen ? steps + 1 : 0;
    activeSeen = clients.lastActive();
    if (cluster.inFlight() > maxInFlight) {
      return flood(maxInFlight + " messages are in flight");
    }
    if (steps > maxStepsWithoutClient) {
      return time - activeSeen < MIN_PATIENCE_NANOS
          ? flood(maxStepsWithoutClient + " steps have served no client")
          : Ending.UNSETTLED;
    }
    if (neverQuiet && isWindingDown(time)) {
      return Ending.SETTLED;
    }
    if (time - quietSince() <= patience || clients.anyPlans()) {
      return null;
    }
    if (clients.anyWaits()) {
      return Ending.gaveUp(time, patience);
    }
    return cluster.inFlight() == 0
        ? Ending.SETTLED
        : flood(
            "messages still cause messages %s after the workload ended (if that is by design, say Traits.neverQuiet)"
                .formatted(Durations.format(patience)));
  }

  private long quietSince() {
    return Math.max(Math.max(healed, lastFault), clients.lastActive());
  }

  private Ending flood(String sign) {
    return Ending.failed(cluster.lastHandler() + " is part of a flood that never ends: " + sign);
  }
}
