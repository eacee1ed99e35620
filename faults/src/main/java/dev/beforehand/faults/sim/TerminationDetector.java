package dev.beforehand.faults.sim;

import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.ClientDriver;
import dev.beforehand.faults.run.ProgressTimeout;
import dev.beforehand.histories.Ending;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.Traits;
import dev.beforehand.impl.step.Effect;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to end a simulated run whose queue of moves never empties, and whether the run then
 * counts as settled, stuck or flooded with messages.
 */
final class TerminationDetector {
  private static final String ADVICE = " (if that is by design, say Traits.neverQuiet)";

  private final ClientDriver clients;
  private final SimulatedCluster cluster;
  private final boolean neverQuiet;
  private final long healed;
  private final SimulatedNetwork network;
  private final int nodes;
  private final int maxTailSteps;
  private final int maxStepsWithoutClient;
  private final ProgressTimeout timeout;
  private final Set<String> timerNames = new HashSet<>();
  private long maxInFlight;
  private long longestTimer;
  private long tailUntil;
  private int tailSteps;
  private boolean woundDown;
  private long stepsSince;
  private long lastFault;
  private int faultsSeen;
  private long activeSeen;
  private int steps;

  TerminationDetector(
      Scenario scenario,
      Traits traits,
      ClientDriver clients,
      SimulatedCluster cluster,
      SimulatedNetwork network) {
    this.network = network;
    this.nodes = scenario.nodes();
    this.maxTailSteps = scenario.bias().tailSteps() * nodes;
    this.clients = clients;
    this.cluster = cluster;
    this.neverQuiet = traits.isNeverQuiet();
    int links = scenario.nodes() * scenario.nodes();
    this.maxInFlight = 50_000 + 20L * links;
    this.maxStepsWithoutClient = 300_000 + 100 * links;
    this.healed = scenario.healedNanos();
    this.timeout = new ProgressTimeout(scenario);
  }

  void observe(Effect effect) {
    timeout.observe(effect);
    if (effect instanceof Effect.SetTimer timer) {
      if (tailSteps == 0) {
        longestTimer = Math.max(longestTimer, timer.delayNanos());
      }
      // In the tail only a new timer counts, or one that sets itself again would never end it.
      if (timerNames.add(timer.name())) {
        tailUntil = Math.max(tailUntil, cluster.time() + 2 * timer.delayNanos());
      }
    }
  }

  /** Heartbeats and retries that pile up behind a fault, and their answers, are no flood. */
  void onTimerMessage() {
    if (cluster.time() <= healed()) {
      maxInFlight += nodes;
    }
  }

  long patience() {
    return timeout.nanos();
  }

  /** When the faults have healed, and the messages that they held up have arrived. */
  long healed() {
    return Math.max(healed, network.disturbedUntil());
  }

  /**
   * Whether timers are no longer run. After the load they go on for twice the longest of them, as
   * far as the scenario's steps allow.
   */
  boolean isWindingDown(long time) {
    if (!woundDown && isInTail(time)) {
      long until = Math.max(tailUntil, quietSince() + 2 * longestTimer);
      woundDown =
          time > Math.min(until, quietSince() + timeout.nanos() / 2) || tailSteps > maxTailSteps;
    }
    return woundDown;
  }

  private boolean isInTail(long time) {
    return time > quietSince() + ProgressTimeout.GRACE_NANOS && clients.isDone();
  }

  /** How the run ends, if it should end before a step that is due at this time. */
  @Nullable Ending endingBefore(long time) {
    if (cluster.faultCount() > faultsSeen) {
      faultsSeen = cluster.faultCount();
      lastFault = cluster.time();
    }
    steps = clients.lastActive() == activeSeen ? steps + 1 : 0;
    activeSeen = clients.lastActive();
    tailSteps = isInTail(time) ? tailSteps + 1 : 0;
    if (steps > maxStepsWithoutClient
        && time - stepsSince > Durations.SECOND
        && (time <= healed() || clients.hasScheduledCall())) {
      // It is a long fault, hold or think that keeps the clients from being served.
      steps = 0;
    }
    stepsSince = steps == 0 ? time : stepsSince;
    if (cluster.inFlight() > maxInFlight) {
      return flood(maxInFlight + " messages are in flight");
    }
    if (steps > maxStepsWithoutClient) {
      if (neverQuiet) {
        // On links with no latency, time stands still and would never wind the run down.
        boolean done = healed <= time && clients.isDone();
        return done ? clients.settled() : Ending.UNSETTLED;
      }
      return time - activeSeen < ProgressTimeout.MIN_NANOS
          ? flood(maxStepsWithoutClient + " steps have served no client" + ADVICE)
          : Ending.UNSETTLED;
    }
    if (neverQuiet && isWindingDown(time)) {
      return clients.settled();
    }
    if (time - quietSince() <= timeout.nanos() || clients.hasScheduledCall()) {
      return null;
    }
    if (clients.hasWaitingClient()) {
      return Ending.gaveUp(time, timeout.nanos());
    }
    return cluster.inFlight() == 0
        ? clients.settled()
        : flood(
            "messages still cause messages %s after the clients were done"
                    .formatted(Durations.format(timeout.nanos()))
                + ADVICE);
  }

  private long quietSince() {
    return Math.max(Math.max(healed(), lastFault), clients.lastActive());
  }

  private Ending flood(String sign) {
    return Ending.failed(cluster.lastHandler() + " is part of a flood that never ends: " + sign);
  }
}
