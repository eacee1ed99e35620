package dev.beforehand.faults.exec;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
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
 * Draws the fault plan of a seed: the simulator's usual faults, stretched to the length of a run. A
 * real run is too dear to leave to chance whether it hits the leader, so each plan also cuts off,
 * pauses or restarts every node in turn, and disturbs all links once.
 *
 * @param crashes the most nodes that crash for good
 */
public record ExecFaultPlans(int nodes, Set<FaultKind> kinds, int crashes, Duration length) {
  /** The kinds that this runtime carries out. */
  public static final Set<FaultKind> SUPPORTED =
      Set.of(
          FaultKind.DELAY,
          FaultKind.PAUSE,
          FaultKind.PARTITION,
          FaultKind.REORDER,
          FaultKind.LOSS,
          FaultKind.DUPLICATE,
          FaultKind.CRASH,
          FaultKind.RESTART);

  // Each turn takes a third of the nodes.
  private static final int TURNS = 3;
  private static final double SHARE_OF_MESSAGES = 0.25;
  private static final Duration LAG = Duration.ofMillis(50);

  /** The plan, with times from the moment at which the nodes first serve a client. */
  public List<Fault> plan(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Set<FaultKind> healing = EnumSet.noneOf(FaultKind.class);
    healing.addAll(kinds);
    List<Fault> plan = new ArrayList<>();
    if (healing.remove(FaultKind.CRASH)) {
      // Successive seeds crash each node first.
      for (int count = random.nextInt(crashes); count >= 0; count--) {
        plan.add(Fault.crash(anyStart(random), Math.floorMod(seed + count, nodes)));
      }
    }
    double stretch = (double) longestFault().toNanos() / ScenarioGenerator.LONGEST_FAULT_NANOS;
    // A node that is alone has no links, but the generator needs two.
    new ScenarioGenerator(Math.max(2, nodes), 1, healing, 1)
        .generate(seed).plan().stream()
            .filter(fault -> Math.max(fault.process(), fault.peer()) < nodes)
            .map(
                fault ->
                    fault.during(
                        anyStart(random).toNanos(),
                        (long) ((double) fault.durationNanos() * stretch)))
            .forEach(plan::add);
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
    return plan;
  }

  private Fault onAllLinks(FaultKind kind, Duration start) {
    return new Fault(
        kind,
        start.toNanos(),
        longestFault().toNanos(),
        Fault.ANY,
        Fault.ANY,
        false,
        kind == FaultKind.LOSS ? 0 : LAG.toNanos(),
        SHARE_OF_MESSAGES);
  }

  private List<Fault> ofTurn(FaultKind kind, int turn, long seed) {
    Duration start = percent(5 + 30 * turn);
    List<Integer> group =
        IntStream.range(0, nodes)
            .filter(node -> Math.floorMod(node + seed, TURNS) == turn)
            .boxed()
            .toList();
    if (kind == FaultKind.PARTITION) {
      return group.isEmpty() ? List.of() : List.of(Fault.partition(start, longestFault(), group));
    }
    return group.stream()
        .map(
            node ->
                kind == FaultKind.PAUSE
                    ? Fault.pause(start, longestFault(), node)
                    : Fault.restart(start, percent(5), node))
        .toList();
  }

  private Duration longestFault() {
    return percent(25);
  }

  private Duration anyStart(SplittableRandom random) {
    return percent(random.nextInt(5, 70));
  }

  private Duration percent(int share) {
    return length.multipliedBy(share).dividedBy(100);
  }
}
