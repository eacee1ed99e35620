package dev.beforehand.faults.locks.runner;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import dev.beforehand.faults.locks.client.LockRunSettings;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import eu.rekawek.toxiproxy.model.ToxicDirection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Draws the faults of one real-lock run: those that {@link ScenarioGenerator} gives for the seed,
 * scaled to the lease and aimed at lock holders.
 */
record LockFaultPlan(List<PlannedFault> entries) {
  /** The lease that the lengths in a scenario suit: its faults last from 5 ms to 500 ms. */
  private static final Duration SCENARIO_LEASE = Duration.ofMillis(125);

  private static final Set<FaultKind> KINDS =
      EnumSet.of(
          FaultKind.DELAY,
          FaultKind.PAUSE,
          FaultKind.PARTITION,
          FaultKind.LOSS,
          FaultKind.CRASH,
          FaultKind.RESTART,
          FaultKind.RESET);

  /** The first fault of each of these kinds outlasts the lease, so that no plan is too gentle. */
  private static final Set<FaultKind> OUTAGES =
      EnumSet.of(FaultKind.PAUSE, FaultKind.PARTITION, FaultKind.LOSS);

  /**
   * A fault and its time.
   *
   * @param target the client that must be between its read and write before the fault begins, or
   *     {@link Fault#ANY}; by chance alone few faults would find one there
   */
  record PlannedFault(LockFault fault, Duration start, Duration length, int target) {}

  static LockFaultPlan draw(LockRunSettings setup, Set<FaultKind> kinds, long seed) {
    for (FaultKind kind : kinds) {
      if (!KINDS.contains(kind)) {
        throw new InputException(
            "the fault "
                + kind
                + " cannot strike a real lock; choose from "
                + FaultKind.label(KINDS));
      }
    }
    if (kinds.contains(FaultKind.CRASH) && kinds.size() > 1 && setup.clients() < 3) {
      throw new InputException(
          "crash beside other faults needs 3 clients, or they would strike one that has no rival");
    }
    Scenario scenario = new ScenarioGenerator(setup.clients(), 3, kinds, 1).generate(seed);
    SplittableRandom random = new SplittableRandom(scenario.seed());
    double scale = (double) setup.lease().toNanos() / SCENARIO_LEASE.toNanos();
    int crashed =
        scenario.plan().stream()
            .filter(fault -> fault.kind() == FaultKind.CRASH)
            .mapToInt(Fault::process)
            .findFirst()
            .orElse(setup.clients());
    List<PlannedFault> entries = new ArrayList<>();
    Set<FaultKind> seen = EnumSet.noneOf(FaultKind.class);
    for (Fault fault : scenario.plan()) {
      // A fault on a client that was killed would test nothing.
      boolean spared = fault.process() == crashed && fault.kind() != FaultKind.CRASH;
      int client = spared ? (crashed + 1) % setup.clients() : fault.process();
      LockFault lockFault = toLockFault(fault, client, setup.servers().size(), scale, random);
      boolean first = seen.add(fault.kind());
      boolean aimed = first || fault.kind() == FaultKind.PAUSE || random.nextInt(4) > 0;
      long least = first && OUTAGES.contains(fault.kind()) ? 2 * SCENARIO_LEASE.toNanos() : 0;
      long length = Math.max(fault.durationNanos(), least);
      Duration start = scaled(fault.startNanos(), scale);
      int target = client == Fault.ANY ? (crashed + 1) % setup.clients() : client;
      entries.add(
          new PlannedFault(lockFault, start, scaled(length, scale), aimed ? target : Fault.ANY));
    }
    return new LockFaultPlan(entries);
  }

  private static LockFault toLockFault(
      Fault fault, int client, int servers, double scale, SplittableRandom random) {
    if (fault.kind() == FaultKind.RESTART) {
      return LockFault.of(FaultKind.RESTART, Fault.ANY, random.nextInt(servers));
    }
    int server = fault.peer() == Fault.ANY ? Fault.ANY : random.nextInt(servers);
    if (!Fault.affectsLinks(fault.kind()) || fault.kind() == FaultKind.RESET) {
      return LockFault.of(fault.kind(), client, server);
    }
    // A lost request is no different from a lossy partition; a lost reply is.
    boolean replies = fault.kind() == FaultKind.LOSS || random.nextBoolean();
    Set<ToxicDirection> ways =
        fault.bothWays()
            ? LockFault.BOTH_WAYS
            : Set.of(replies ? ToxicDirection.DOWNSTREAM : ToxicDirection.UPSTREAM);
    return new LockFault(fault.kind(), client, server, ways, scaled(fault.amount(), scale));
  }

  private static Duration scaled(long nanos, double scale) {
    return Duration.ofMillis((long) Math.ceil((double) nanos * scale / Durations.MILLISECOND));
  }
}
