package dev.beforehand.harness.shrink;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.LoadSettings;
import dev.beforehand.faults.LoadSettings.LongWaits;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.fit.FaultAimer;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.util.Durations;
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
  private static final int ENOUGH = 48;
  // Dropping steps makes a story short for far less, where time plays no part and so allows it.
  private static final long UNTIMED_WORK_FOR_EACH_SIZE = 40_000;
  private static final int UNTIMED_ENOUGH = 8;

  private final Simulator simulator;
  private final ShrinkPredicate predicate;
  private Scenario original;
  private final boolean timed;
  private final SplittableRandom random;

  ScenarioShrinker(
      Simulator simulator, ShrinkPredicate predicate, Scenario original, boolean timed) {
    this.timed = timed;
    this.simulator = simulator;
    this.predicate = predicate;
    this.original = original;
    this.random = new SplittableRandom(original.seed());
  }

  /** Runs that meet the goal, from the smallest sizes at which any did. */
  List<Run> find() {
    List<Run> found = new ArrayList<>();
    dropFaults(found);
    for (Size size : sizes()) {
      long limit = predicate.work() + (timed ? WORK_FOR_EACH_SIZE : UNTIMED_WORK_FOR_EACH_SIZE);
      while (predicate.work() < limit && found.size() < (timed ? ENOUGH : UNTIMED_ENOUGH)) {
        Run run = simulator.run(vary(size), Header.NONE, predicate.mode(), WORK_FOR_EACH_SIZE);
        if (predicate.isMetBy(run)) {
          found.add(run);
        }
      }
    }
    return found;
  }

  /** Leaves out each fault that the failure does not need, with all else as it was. */
  private void dropFaults(List<Run> found) {
    long limit = predicate.work() + 4 * WORK_FOR_EACH_SIZE;
    for (int i = original.plan().size() - 1; i >= 0 && predicate.work() < limit; i--) {
      List<Fault> plan = new ArrayList<>(original.plan());
      plan.remove(i);
      Run run = simulator.run(original.withPlan(plan), Header.NONE, predicate.mode());
      if (predicate.isMetBy(run)) {
        original = original.withPlan(plan);
        found.clear();
        found.add(run);
      }
    }
  }

  private record Size(int nodes, int requests) {}

  private List<Size> sizes() {
    List<Size> sizes = new ArrayList<>();
    for (int nodes : ladder(2, original.nodes())) {
      for (int requests : ladder(1, original.load().requests())) {
        sizes.add(new Size(nodes, requests));
      }
    }
    sizes.removeIf(size -> !predicate.allowsProcesses(size.nodes()));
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
    LoadSettings load = original.load().withRequests(size.requests());
    List<Fault> plan = new ArrayList<>(original.plan());
    int keep = random.nextBoolean() ? 1 : random.nextInt(plan.size() + 1);
    while (plan.size() > keep) {
      plan.remove(random.nextInt(plan.size()));
    }
    int shift = random.nextInt(size.nodes());
    plan.replaceAll(fault -> milder(fault, size, shift));
    load =
        load.withContenders(
            random.nextInt(3) == 0 || timed
                ? 1 + Math.max(random.nextInt(size.nodes()), random.nextInt(2))
                : size.nodes());
    if (timed) {
      load = load.withLongWaits(longWaits(plan));
    }
    Scenario varied =
        new Scenario(
            size.nodes(),
            random.nextInt(timed ? 4 : 2) == 0 ? load : load.withOnlyLockCalls(),
            original.latency(),
            plan,
            random.nextLong(),
            original.bias(),
            original.longestFaultNanos(),
            original.reactive());
    return plan.isEmpty() || random.nextInt(4) > (timed ? 2 : 0) ? varied : aimed(varied);
  }

  /**
   * Waits for a run whose steps cannot be dropped later. A client that thinks while a fault lasts,
   * and asks only then, is spared its retries.
   */
  private LongWaits longWaits(List<Fault> plan) {
    LongWaits waits = original.load().longWaits();
    if (plan.isEmpty() || random.nextBoolean()) {
      return new LongWaits(
          waits.scaleNanos(),
          waits.scaleNanos() > 0 ? 0.5 * random.nextInt(2) : 0,
          waits.holdRate() > 0 ? 0.5 : 0);
    }
    Fault fault = plan.get(0);
    if (original.longestFaultNanos() > 0 && fault.durationNanos() > 0) {
      plan.set(
          0, fault.during(fault.startNanos(), original.longestFaultNanos() >> random.nextInt(2)));
    }
    return new LongWaits(Math.max(plan.get(0).durationNanos(), Durations.MILLISECOND) / 2, 0.5, 0);
  }

  private Scenario aimed(Scenario scenario) {
    Run dry =
        simulator.run(
            scenario.withPlan(List.of()), Header.NONE, SimulationMode.DRY, WORK_FOR_EACH_SIZE);
    predicate.count(dry);
    if (dry.trace().isEmpty()) {
      return scenario;
    }
    FaultAimer aimer = new FaultAimer(dry.trace(), scenario.nodes(), 0);
    return scenario.withPlan(
        scenario.plan().stream().map(fault -> aimer.aim(fault, random)).toList());
  }

  /** As much of the fault's group as leaves someone outside it. */
  private static List<Integer> group(Fault fault, int nodes) {
    return fault.group().stream().allMatch(member -> member < nodes) && fault.group().size() < nodes
        ? fault.group()
        : IntStream.range(0, Math.min(fault.group().size(), nodes / 2)).boxed().toList();
  }

  /**
   * The fault moved to where the smaller run is busy. It is never longer or harsher than it was.
   */
  private Fault milder(Fault fault, Size size, int shift) {
    LoadSettings load = original.load();
    long round = load.think().meanNanos() + load.hold().meanNanos() + original.latency().maxNanos();
    int process =
        fault.process() == Fault.ANY ? Fault.ANY : (fault.process() + shift) % size.nodes();
    int peer = fault.peer() == Fault.ANY ? Fault.ANY : (fault.peer() + shift) % size.nodes();
    boolean byShare = Fault.affectsLinks(fault.kind()) && random.nextBoolean();
    return fault
        .during(
            load.startNanos() + new DurationRange(0, size.requests() * round).draw(random),
            fault.durationNanos() >> (random.nextBoolean() ? 0 : random.nextInt(8)))
        .withStrength(fault.amount(), byShare ? Math.min(fault.rate(), 0.25) : fault.rate())
        .on(
            process,
            peer == process && peer != Fault.ANY ? (peer + 1) % size.nodes() : peer,
            group(fault, size.nodes()));
  }
}
