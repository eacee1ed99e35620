package dev.beforehand.faults.fit;

import dev.beforehand.faults.DurationRange;
import dev.beforehand.faults.Fault;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.TracedStep;
import dev.beforehand.impl.step.Effect;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Plans a run with one fault, which cuts a process off at one chosen step and ends at another. So a
 * process that timed out meanwhile comes back, with its old messages, just as its successor acts.
 */
final class IsolationPlanner {
  /** The kinds of fault that can keep messages back and then let them all arrive. */
  static final Set<FaultKind> KINDS = Set.of(FaultKind.DELAY, FaultKind.PARTITION, FaultKind.PAUSE);

  private IsolationPlanner() {}

  /**
   * A plan with one fault of this one's kind, of at most this length. One dry run shows where it
   * may begin, and a second what the others do while it lasts.
   */
  static List<Fault> plan(
      Fault fault,
      long longest,
      Scenario calm,
      Function<List<Fault>, List<TracedStep>> dryRun,
      SplittableRandom random) {
    List<TracedStep> sending =
        dryRun.apply(List.of()).stream().filter(step -> receiver(step, calm, 0) >= 0).toList();
    if (sending.isEmpty()) {
      return List.of(fault);
    }
    TracedStep first = new FaultAimer(sending, calm.nodes(), 0).anyKindOfStep(random);
    long start = first.time() + (FaultAimer.actsOnSending(fault) ? 0 : 1);
    Fault begun =
        cutOff(fault, first, receiver(first, calm, random.nextInt(calm.nodes())), random)
            .during(start, longest);
    List<TracedStep> meanwhile =
        dryRun.apply(List.of(begun)).stream()
            .filter(step -> step.time() > start + longest / 16)
            .filter(step -> step.time() < begun.endNanos())
            .toList();
    if (meanwhile.isEmpty()) {
      return List.of(begun);
    }
    TracedStep last = new FaultAimer(meanwhile, calm.nodes(), 0).grantOrAnyKindOfStep(random);
    long lead =
        random.nextInt(3) == 0
            ? new DurationRange(0, 2 * calm.latency().maxNanos()).draw(random)
            : -1;
    return List.of(begun.during(start, Math.max(1, last.time() - lead - start)));
  }

  /** The fault on the receiver of the step's message, or on the links between it and the sender. */
  private static Fault cutOff(Fault fault, TracedStep step, int receiver, SplittableRandom random) {
    int process = random.nextInt(3) == 0 ? step.process() : receiver;
    if (fault.kind() == FaultKind.PAUSE) {
      return Fault.pause(Duration.ZERO, Duration.ZERO, process);
    }
    boolean oneLink = random.nextBoolean();
    int from = oneLink ? step.process() : process;
    int to = oneLink ? receiver : Fault.ANY;
    Fault oneWay =
        fault.kind() == FaultKind.DELAY
            ? Fault.delayUntilEnd(Duration.ZERO, Duration.ZERO, from, to)
            : Fault.partition(Duration.ZERO, Duration.ZERO, from, to);
    return !oneLink || random.nextBoolean() ? oneWay.inBothDirections() : oneWay;
  }

  /** The first other process from {@code from} on, in a circle, that the step sends to, or -1. */
  private static int receiver(TracedStep step, Scenario calm, int from) {
    for (int i = 0; i < calm.nodes(); i++) {
      int to = (from + i) % calm.nodes();
      for (Effect effect : step.step().effects()) {
        if (to != step.process()
            && effect instanceof Effect.Send send
            && send.reaches(step.process(), to)) {
          return to;
        }
      }
    }
    return -1;
  }
}
