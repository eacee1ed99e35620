package dev.beforehand.faults.sim;

import dev.beforehand.faults.Clients;
import dev.beforehand.faults.Patience;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.Durations;
import dev.beforehand.histories.Ending;
import dev.beforehand.impl.Traits;
import org.jspecify.annotations.Nullable;

/** Decides when a run that does not fall silent by itself has gone on for long enough. */
final class Cutoff {
  private static final String ADVICE = " (if that is by design, say Traits.neverQuiet)";

  private final Clients clients;
  private final Cluster cluster;
  private final boolean neverQuiet;
  private final long healed;
  private final int maxInFlight;
  private final int maxStepsWithoutClient;
  private final Patience patience;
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
    this.patience = new Patience(scenario);
  }

  void allowFor(long nanos) {
    patience.allowFor(nanos);
  }

  /** Whether timers are no longer run, since the workload has ended and nobody waits. */
  boolean isWindingDown(long time) {
    return time > quietSince() + Patience.GRACE_NANOS && !clients.anyPlans() && !clients.anyWaits();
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
      if (neverQuiet) {
        // On links with no latency, time stands still and would never wind the run down.
        boolean done = healed <= time && !clients.anyPlans() && !clients.anyWaits();
        return done ? Ending.SETTLED : Ending.UNSETTLED;
      }
      return time - activeSeen < Patience.MIN_NANOS
          ? flood(maxStepsWithoutClient + " steps have served no client" + ADVICE)
          : Ending.UNSETTLED;
    }
    if (neverQuiet && isWindingDown(time)) {
      return Ending.SETTLED;
    }
    if (time - quietSince() <= patience.nanos() || clients.anyPlans()) {
      return null;
    }
    if (clients.anyWaits()) {
      return Ending.gaveUp(time, patience.nanos());
    }
    return cluster.inFlight() == 0
        ? Ending.SETTLED
        : flood(
            "messages still cause messages %s after the workload ended"
                    .formatted(Durations.format(patience.nanos()))
                + ADVICE);
  }

  private long quietSince() {
    return Math.max(Math.max(healed, lastFault), clients.lastActive());
  }

  private Ending flood(String sign) {
    return Ending.failed(cluster.lastHandler() + " is part of a flood that never ends: " + sign);
  }
}
