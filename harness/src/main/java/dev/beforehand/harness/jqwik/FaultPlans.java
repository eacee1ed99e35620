package dev.beforehand.harness.jqwik;

import static dev.beforehand.histories.util.Durations.MILLISECOND;

import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.histories.InputException;
import dev.beforehand.impl.step.StepFunction;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * Fault plans for jqwik properties. They shrink towards fewer, earlier, shorter and milder faults.
 *
 * <pre>{@code
 * Arbitrary<List<Fault>> plans = FaultPlans.of(3, "delay", "loss");
 * // and in the property, for each plan:
 * Beforehand.test(MyLock.class).nodes(3).plan(plan).run().assertNotViolated();
 * }</pre>
 */
public final class FaultPlans {
  private static final int MAX_FAULTS = 6;
  // A load of the default size lasts some tens of milliseconds.
  private static final int LATEST_START_MILLIS = 40;
  private static final int MAX_MILLIS = 500;

  private record Target(int process, int peer, boolean bothWays) {}

  private FaultPlans() {}

  /**
   * Plans of up to six faults of the named kinds, for a run of {@code nodes} processes. At most one
   * process crashes for good; for more, make lists of {@link #fault}.
   */
  public static Arbitrary<List<Fault>> of(int nodes, String... kinds) {
    StepFunction.requireNodes(nodes);
    List<Arbitrary<Fault>> faults =
        FaultKind.parse(List.of(kinds), FaultKind.simulated()).stream()
            .map(kind -> fault(nodes, kind))
            .toList();
    if (faults.isEmpty()) {
      throw new InputException("a fault plan needs at least one kind of fault");
    }
    return Arbitraries.oneOf(faults)
        .list()
        .ofMaxSize(MAX_FAULTS)
        .map(FaultPlans::withFirstCrashOnly);
  }

  /** Single faults of one kind, for a run of {@code nodes} processes. */
  public static Arbitrary<Fault> fault(int nodes, FaultKind kind) {
    StepFunction.requireNodes(nodes);
    return Combinators.combine(
            millis(0, LATEST_START_MILLIS),
            kind == FaultKind.CRASH ? Arbitraries.just(0L) : millis(1, MAX_MILLIS),
            targets(nodes, kind),
            amounts(kind),
            rates(kind))
        .as(
            (start, length, at, amount, rate) ->
                new Fault(
                    kind, start, length, at.process(), at.peer(), at.bothWays(), amount, rate));
  }

  private static List<Fault> withFirstCrashOnly(List<Fault> faults) {
    List<Fault> plan = new ArrayList<>();
    boolean crashed = false;
    for (Fault fault : faults) {
      boolean crash = fault.kind() == FaultKind.CRASH;
      if (!(crash && crashed)) {
        plan.add(fault);
      }
      crashed |= crash;
    }
    return List.copyOf(plan);
  }

  private static Arbitrary<Target> targets(int nodes, FaultKind kind) {
    Arbitrary<Integer> processes = Arbitraries.integers().between(0, nodes - 1);
    if (!Fault.affectsLinks(kind)) {
      return processes.map(process -> new Target(process, Fault.ANY, false));
    }
    // An end shrinks to 0, so that all links become one link.
    Arbitrary<Integer> ends =
        Arbitraries.integers().between(0, nodes).map(end -> end == nodes ? Fault.ANY : end);
    return Combinators.combine(ends, ends, Arbitraries.of(false, true))
        .as(Target::new)
        .filter(link -> link.process() == Fault.ANY || link.process() != link.peer());
  }

  private static Arbitrary<Long> amounts(FaultKind kind) {
    return switch (kind) {
      case DELAY -> millis(1, 200);
      case REORDER, DUPLICATE -> millis(1, 60);
      case SKEW -> millis(-MAX_MILLIS, MAX_MILLIS);
      case BANDWIDTH -> Arbitraries.longs().between(1000, 20_000).shrinkTowards(20_000);
      default -> Arbitraries.just(0L);
    };
  }

  private static Arbitrary<Double> rates(FaultKind kind) {
    return switch (kind) {
      case DELAY, REORDER, LOSS, DUPLICATE -> Arbitraries.of(0.1, 0.25, 0.5, 1.0);
      case SKEW -> Arbitraries.of(0.0, -0.2, 0.5, -1.0);
      default -> Arbitraries.just(0.0);
    };
  }

  private static Arbitrary<Long> millis(int min, int max) {
    return Arbitraries.longs().between(min, max).map(count -> count * MILLISECOND);
  }
}
