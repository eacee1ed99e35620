package dev.beforehand.faults.live;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.ScenarioGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws the fault plan of a seed for a run in real time: the simulator's usual faults, stretched. A
 * real run is too dear to leave to chance whether they hit anything, so each plan also has faults
 * that are sure to.
 *
 * @param targets how many nodes or clients the faults choose from
 * @param crashes the most of them that crash for good
 * @param longest how long a fault may last
 */
public record LivePlans(int targets, Set<FaultKind> kinds, int crashes, Duration longest) {
  private static final Set<FaultKind> LONG_AT_FIRST =
      Set.of(FaultKind.PAUSE, FaultKind.PARTITION, FaultKind.LOSS, FaultKind.SKEW);

  // Each turn takes a third of the nodes.
  private static final int TURNS = 3;
  private static final double SHARE_OF_MESSAGES = 0.25;
  private static final Duration LAG = Duration.ofMillis(50);

  /**
   * A plan for nodes that talk to each other, in a run four times as long as the longest fault. It
   * also cuts off, pauses or restarts every node in turn, and disturbs all links once.
   */
  public List<Fault> betweenNodes(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Set<FaultKind> healing = EnumSet.noneOf(FaultKind.class);
    healing.addAll(kinds);
    List<Fault> plan = new ArrayList<>();
    if (healing.remove(FaultKind.CRASH)) {
      // Successive seeds crash each node first.
      for (int count = random.nextInt(crashes); count >= 0; count--) {
        plan.add(Fault.crash(anyStart(random), Math.floorMod(seed + count, targets)));
      }
    }
    for (Fault fault : stretched(healing, 1, seed).plan()) {
      plan.add(fault.during(anyStart(random).toNanos(), fault.durationNanos()));
    }
    List<FaultKind> inTurn = new ArrayList<>();
    for (FaultKind kind : healing) {
      if (kind == FaultKind.PARTITION || !Fault.affectsLinks(kind)) {
        inTurn.add(kind);
      } else {
        plan.add(onAllLinks(kind, anyStart(random)));
      }
    }
    for (int turn = 0; turn < TURNS && !inTurn.isEmpty(); turn++) {
      plan.addAll(ofTurn(inTurn.get(Math.floorMod(seed, inTurn.size())), turn, seed));
    }
    plan.sort(Comparator.comparingLong(Fault::startNanos));
    return Fault.someDropping(plan, kinds, random);
  }

  /**
   * A plan for clients that talk to servers. The servers are the processes from 0, and the clients
   * follow. Only servers restart, and only clients pause or crash. The first pause, partition, loss
   * and skew each last at least half of the longest.
   */
  public List<Fault> betweenClientsAndServers(int servers, long seed) {
    Scenario scenario = stretched(kinds, 3, seed);
    SplittableRandom random = new SplittableRandom(scenario.seed());
    List<Integer> crashed =
        scenario.plan().stream()
            .filter(fault -> fault.kind() == FaultKind.CRASH)
            .map(Fault::process)
            .toList();
    Set<FaultKind> seen = EnumSet.noneOf(FaultKind.class);
    List<Fault> plan = new ArrayList<>();
    for (Fault fault : scenario.plan()) {
      FaultKind kind = fault.kind();
      // A fault on a client that was killed would test nothing.
      int shift = kind != FaultKind.CRASH && crashed.contains(fault.process()) ? 1 : 0;
      int client =
          fault.process() == Fault.ANY ? Fault.ANY : servers + (fault.process() + shift) % targets;
      long least = seen.add(kind) && LONG_AT_FIRST.contains(kind) ? longest.toNanos() / 2 : 0;
      long amount = stretch(fault.amount());
      if (kind == FaultKind.SKEW && least > 0) {
        // A clock that is ahead by more than a lease takes any other's lease for over.
        amount = least;
      }
      plan.add(
          onServers(fault, client, servers, random)
              .withStrength(amount, kind != FaultKind.SKEW ? 1 : least > 0 ? 0 : fault.rate())
              .during(fault.startNanos(), Math.max(least, fault.durationNanos())));
    }
    return plan;
  }

  /** The fault between a client, or all, and one server or all. */
  private Fault onServers(Fault fault, int client, int servers, SplittableRandom random) {
    if (fault.kind() == FaultKind.RESTART) {
      return fault.on(random.nextInt(servers), Fault.ANY, List.of());
    }
    int server = fault.peer() == Fault.ANY ? Fault.ANY : random.nextInt(servers);
    boolean hasDirection = Fault.affectsLinks(fault.kind()) && fault.kind() != FaultKind.RESET;
    // A lost request is no different from a lossy partition; a lost reply is.
    boolean replies = hasDirection && (fault.kind() == FaultKind.LOSS || random.nextBoolean());
    Fault placed =
        replies
            ? fault.on(server, client, IntStream.range(0, servers).boxed().toList())
            : fault.on(
                client, server, IntStream.range(servers, servers + targets).boxed().toList());
    return hasDirection ? placed : placed.inBothDirections();
  }

  /** The simulator's scenario of this seed, with the starts and lengths of its faults stretched. */
  private Scenario stretched(Set<FaultKind> drawn, int requests, long seed) {
    // A node that is alone has no links, but the generator needs two.
    Scenario usual = new ScenarioGenerator(Math.max(2, targets), requests, drawn, 1).generate(seed);
    return usual.withPlan(
        usual.plan().stream()
            .filter(fault -> Math.max(fault.process(), fault.peer()) < targets)
            .map(fault -> fault.during(stretch(fault.startNanos()), stretch(fault.durationNanos())))
            .toList());
  }

  private long stretch(long nanos) {
    return (long)
        ((double) nanos * (double) longest.toNanos() / ScenarioGenerator.LONGEST_FAULT_NANOS);
  }

  private Fault onAllLinks(FaultKind kind, Duration start) {
    return new Fault(
        kind,
        start.toNanos(),
        longest.toNanos(),
        Fault.ANY,
        Fault.ANY,
        false,
        kind == FaultKind.LOSS ? 0 : LAG.toNanos(),
        SHARE_OF_MESSAGES);
  }

  private List<Fault> ofTurn(FaultKind kind, int turn, long seed) {
    Duration start = percent(5 + 30 * turn);
    List<Integer> group =
        IntStream.range(0, targets)
            .filter(node -> Math.floorMod(node + seed, TURNS) == turn)
            .boxed()
            .toList();
    if (kind == FaultKind.PARTITION) {
      return group.isEmpty() ? List.of() : List.of(Fault.partition(start, longest, group));
    }
    return group.stream()
        .map(
            node ->
                kind == FaultKind.PAUSE
                    ? Fault.pause(start, longest, node)
                    : Fault.restart(start, percent(5), node))
        .toList();
  }

  private Duration anyStart(SplittableRandom random) {
    return percent(random.nextInt(5, 70));
  }

  /** This share of the whole run. */
  private Duration percent(int share) {
    return longest.multipliedBy(share).dividedBy(25);
  }
}
