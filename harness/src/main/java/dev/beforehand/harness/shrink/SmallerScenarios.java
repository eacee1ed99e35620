package dev.beforehand.harness.shrink;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.Run;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.Span;
import dev.beforehand.faults.Workload;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Looks for the failure in scenarios with fewer processes, requests and faults. A schedule that
 * fails rarely survives such a change, so each size is tried with many.
 */
final class SmallerScenarios {
  private static final long WORK_FOR_EACH_SIZE = 150_000;
  private static final int ENOUGH = 24;

  private final Simulator simulator;
  private final Goal goal;
  private final Scenario original;
  private final SplittableRandom random;

  SmallerScenarios(Simulator simulator, Goal goal, Scenario original) {
    this.simulator = simulator;
    this.goal = goal;
    this.original = original;
    this.random = new SplittableRandom(original.seed());
  }

  /** Runs that meet the goal, from the smallest sizes at which any did. */
  List<Run> find() {
    List<Run> found = new ArrayList<>();
    for (Size size : sizes()) {
      long limit = goal.work() + WORK_FOR_EACH_SIZE;
      while (goal.work() < limit && found.size() < ENOUGH) {
        Run run = simulator.run(vary(size), Header.NONE, goal.mode());
        if (goal.isMetBy(run)) {
          found.add(run);
        }
      }
    }
    return found;
  }

  private record Size(int nodes, int requests) {}

  private List<Size> sizes() {
    List<Size> sizes = new ArrayList<>();
    for (int nodes : ladder(2, original.nodes())) {
      for (int requests : ladder(1, original.workload().requests())) {
        sizes.add(new Size(nodes, requests));
      }
    }
    sizes.sort(
        Comparator.comparingLong(size -> (long) size.nodes() * size.nodes() * size.requests()));
    // A run far longer than the work allowed for its size would only cost time.
    sizes.removeIf(
        size -> (long) size.nodes() * size.nodes() * size.requests() > WORK_FOR_EACH_SIZE);
    return sizes;
  }

  private static int[] ladder(int from, int to) {
    return IntStream.concat(
            IntStream.iterate(from, step -> step < to, step -> step < 3 ? step + 1 : step * 3),
            IntStream.of(to))
        .toArray();
  }

  private Scenario vary(Size size) {
    Workload workload = original.workload().withRequests(size.requests());
    List<Fault> plan = new ArrayList<>(original.plan());
    int keep = random.nextBoolean() ? 1 : random.nextInt(plan.size() + 1);
    while (plan.size() > keep) {
      plan.remove(random.nextInt(plan.size()));
    }
    int shift = random.nextInt(size.nodes());
    plan.replaceAll(fault -> milder(fault, size, shift));
    return new Scenario(
        size.nodes(),
        random.nextBoolean() ? workload : workload.withoutChatter(),
        original.latency(),
        plan,
        random.nextLong());
  }

  /**
   * The fault moved to where the smaller run is busy. It is never longer or harsher than it was.
   */
  private Fault milder(Fault fault, Size size, int shift) {
    Workload workload = original.workload();
    long round =
        workload.think().meanNanos() + workload.hold().meanNanos() + original.latency().maxNanos();
    int process =
        fault.process() == Fault.ANY ? Fault.ANY : (fault.process() + shift) % size.nodes();
    int peer = fault.peer() == Fault.ANY ? Fault.ANY : (fault.peer() + shift) % size.nodes();
    boolean byShare = Fault.strikesLinks(fault.kind()) && random.nextBoolean();
    return new Fault(
        fault.kind(),
        new Span(0, size.requests() * round).draw(random),
        fault.durationNanos() >> (random.nextBoolean() ? 0 : random.nextInt(8)),
        process,
        peer == process && peer != Fault.ANY ? (peer + 1) % size.nodes() : peer,
        fault.bothWays(),
        fault.amount(),
        byShare ? Math.min(fault.rate(), 0.25) : fault.rate());
  }
}
