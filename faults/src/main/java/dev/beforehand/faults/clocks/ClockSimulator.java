package dev.beforehand.faults.clocks;

import dev.beforehand.histories.Ending;
import dev.beforehand.histories.Header;
import dev.beforehand.histories.History;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.StampFields;
import dev.beforehand.histories.util.PlainValues;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.impl.Clock;
import dev.beforehand.impl.clocks.MutableClock;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.threads.SimulatedJvm;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one clock or id generator. The same plan always gives the same history. */
public final class ClockSimulator {
  private final ClockSubject subject;
  private final int nodes;
  private final @Nullable ToLongFunction<Object> times;
  private final boolean toleratesSkew;
  private final boolean repeats;

  /**
   * Tries the subject out, to learn whether its stamps tell a time, and whether its runs repeat.
   *
   * @throws InputException if it cannot be started
   */
  public ClockSimulator(ClockSubject subject, int nodes) {
    this.subject = subject;
    this.nodes = nodes;
    try {
      SimulatedJvm.prepare();
    } catch (IllegalStateException e) {
      throw new InputException(String.valueOf(e.getMessage()));
    }
    ClockLog probes = ClockRunner.run(subject, TimeReader.probes(nodes));
    if (probes.first == null && probes.error == null) {
      throw new InputException("the clock cannot be constructed: " + probes.refusals.get(0));
    }
    this.times = TimeReader.find(probes).orElse(null);
    this.repeats = gaveTheSame(probes, ClockRunner.run(subject, TimeReader.probes(nodes)));
    this.toleratesSkew =
        probes.first == null
            || !(probes.first.own() instanceof Clock clock)
            || clock.toleratesSkew();
  }

  private static boolean gaveTheSame(ClockLog one, ClockLog other) {
    ClockSubject.Started first = one.first;
    if (first == null || one.given.size() != other.given.size()) {
      return first == null;
    }
    try {
      return IntStream.range(0, one.given.size())
          .allMatch(
              i ->
                  first.clock().compare(one.given.get(i).given(), other.given.get(i).given())
                      == MutableClock.Order.EQUAL);
    } catch (RuntimeException | AssertionError e) {
      // The first run reports a comparison that throws.
      return true;
    }
  }

  /**
   * Whether one plan gave the same stamps twice. If not, the subject may keep a time from one run
   * to the next, as in a real file, though each run starts on a day of its own.
   */
  public boolean repeats() {
    return repeats;
  }

  public int nodes() {
    return nodes;
  }

  /** See {@link Clock#toleratesSkew}. */
  public boolean toleratesSkew() {
    return toleratesSkew;
  }

  public ClockRun run(ClockPlan plan, Header header) {
    ClockLog log = ClockRunner.run(subject, plan);
    boolean waitedInDoubt = log.neverEnded && !repeats;
    if (waitedInDoubt) {
      log.error = null;
    }
    Header told = header.with(StampFields.STEPS, plan.describe(subject.noun()));
    History history;
    try {
      history = new ClockHistory(subject, log, times).build(told);
    } catch (InputException e) {
      throw e;
    } catch (RuntimeException | AssertionError e) {
      String error =
          "comparing or reading the stamps threw "
              + PlainValues.printed(e)
              + StepFunction.sourceLocation(e);
      history = History.builder().header(told).end(Ending.failed(error)).build();
    }
    List<String> refusals = log.refusals;
    String untested = whyUntested(plan, log.given);
    return new ClockRun(
        history,
        untested == null || refusals.isEmpty() ? untested : untested + ": " + refusals.get(0),
        waitedInDoubt,
        log.calls.size(),
        refusals);
  }

  /** A clock that refuses everything, or every message, or all after a restart, is not passed. */
  private @Nullable String whyUntested(ClockPlan plan, List<ClockCall> given) {
    if (given.size() < 2) {
      return "it gave out " + TextFormat.count(given.size(), subject.noun());
    }
    if (!subject.isGenerator() && nodes > 1 && given.stream().allMatch(call -> call.send == null)) {
      return "it accepted no message";
    }
    List<Integer> restarts =
        IntStream.range(0, plan.steps().size())
            .filter(step -> plan.steps().get(step).kind() == ClockStep.Kind.RESTART)
            .boxed()
            .toList();
    boolean resumed =
        restarts.isEmpty()
            || restarts.stream()
                .anyMatch(
                    step ->
                        given.stream()
                            .anyMatch(
                                call ->
                                    call.step > step
                                        && call.process == plan.steps().get(step).process()));
    return resumed ? null : "it gave out nothing after a restart";
  }
}
