package dev.beforehand.harness.shrink;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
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
final class ScenarioShrinker {
  private static final long WORK_FOR_EACH_SIZE = 150_000;
  private static final int ENOUGH = 24;

  private final Simulator simulator;
  private final ShrinkPredicate predicate;
  private final Scenario original;
  private final SplittableRandom random;

  ScenarioShrinker(Simulator simulator, ShrinkPredicate predicate, Scenario original) {
    this.simulator = simulator;
    this.predicate = predicate;
    this.original = original;
    this.random = new SplittableRandom(original.seed());
  }

  /** Runs that meet the goal, from the smallest sizes at which any did. */
  List<Run> find() {
    List<Run> found = new ArrayList<>();
    for (Size size : sizes()) {
      long limit = predicate.work() + WORK_FOR_EACH_SIZE;
      while (predicate.work() < limit && found.size() < ENOUGH) {
        Run run = simulator.run(vary(size), Header.NONE, predicate.mode());
        if (predicate.isMetBy(run)) {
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
    LoadSettings workload = original.workload().withRequests(size.requests());
    List<Fault> plan = new ArrayList<>(original.plan());
    int keep = random.nextBoolean() ? 1 : random.nextInt(plan.size() + 1);
    while (plan.size() > keep) {
      plan.remove(random.nextInt(plan.size()));
    }
    int shift = random.nextInt(size.nodes());
    plan.replaceAll(fault -> milder(fault, size, shift));
    return new Scenario(
        size.nodes(),
        random.nextBoolean() ? workload : workload.withOnlyLockCalls(),
        original.latency(),
        plan,
        random.nextLong());
  }

  /**
   * The fault moved to where the smaller run is busy. It is never longer or harsher than it was.
   */
  private Fault milder(Fault fault, Size size, int shift) {
    LoadSettings workload = original.workload();
    long round =
        workload.think().meanNanos() + workload.hold().meanNanos() + original.latency().maxNanos();
    int process =
        fault.process() == Fault.ANY ? Fault.ANY : (fault.process() + shift) % size.nodes();
    int peer = fault.peer() == Fault.ANY ? Fault.ANY : (fault.peer() + shift) % size.nodes();
    boolean byShare = Fault.affectsLinks(fault.kind()) && random.nextBoolean();
    return new Fault(
        fault.kind(),
        new DurationRange(0, size.requests() * round).draw(random),
        fault.durationNanos() >> (random.nextBoolean() ? 0 : random.nextInt(8)),
        process,
        peer == process && peer != Fault.ANY ? (peer + 1) % size.nodes() : peer,
        fault.bothWays(),
        fault.amount(),
        byShare ? Math.min(fault.rate(), 0.25) : fault.rate());
  }
}
