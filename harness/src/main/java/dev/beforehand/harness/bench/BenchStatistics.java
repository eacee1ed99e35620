package dev.beforehand.harness.bench;

import dev.beforehand.checker.Analysis;
import dev.beforehand.checker.Operation;
import dev.beforehand.faults.Scenario;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.History;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.impl.step.StepFunction;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Takes a benchmark's figures from the steady part of a history: from the last grant of the warm-up
 * until the first contender is done, since the load falls from there on.
 */
final class BenchStatistics {
  // With whole microseconds, this keeps the simulator's times exact up to 262 ms, and whole
  // milliseconds up to 2 s.
  private static final int DIGITS = 5;

  private BenchStatistics() {}

  /** The figures, or null if the run has no steady part. */
  static @Nullable Figures read(Analysis analysis, Scenario scenario, int warmup) {
    History history = analysis.history();
    List<Operation> grants =
        analysis.operations().stream()
            .filter(call -> call.isOk() && !call.f().equals(Event.RELEASE))
            .sorted(
                Comparator.<Operation>comparingLong(call -> history.time(call.end()))
                    .thenComparingInt(Operation::end))
            .toList();
    boolean slowed = !scenario.plan().isEmpty();
    int last = lastSteady(history, grants, scenario, slowed);
    if (last < warmup) {
      return null;
    }
    int from = grants.get(warmup - 1).end();
    int until = grants.get(last).end();
    // A server that is its own client may be done before any other has been answered.
    long elapsed = history.time(until) - history.time(0);
    if (scenario.load().contenders() > 1 && elapsed < 2 * scenario.latency().minNanos()) {
      return null;
    }
    Histogram micros = new Histogram(DIGITS);
    for (Operation call : grants.subList(warmup, grants.size())) {
      // By the call, so that a request which starved until the load fell is counted.
      boolean ownSlowness =
          slowed
              && history
                  .processName(call.end())
                  .equals(StepFunction.name(BenchSettings.SLOW_PROCESS));
      if (!isAfter(history, call.invoke(), until) && !ownSlowness) {
        micros.recordValue((history.time(call.end()) - history.time(call.invoke())) / 1000);
      }
    }
    long count = last - warmup + 1L;
    return micros.getTotalCount() == 0
        ? null
        : new Figures(
            count,
            nanosAt(micros, 50),
            nanosAt(micros, 99),
            nanosAt(micros, 100),
            rounded((double) count * Durations.SECOND / (history.time(until) - history.time(from))),
            rounded((double) messages(history, from, until) / count));
  }

  private static long nanosAt(Histogram micros, int percentile) {
    return micros.lowestEquivalentValue(micros.getValueAtPercentile(percentile)) * 1000;
  }

  private static int lastSteady(
      History history, List<Operation> grants, Scenario scenario, boolean slowed) {
    int[] served = new int[history.processes().size()];
    for (int i = 0; i < grants.size(); i++) {
      int grant = grants.get(i).end();
      if (slowed && history.time(grant) > scenario.healedNanos()) {
        return i - 1;
      }
      if (++served[history.process(grant)] == scenario.load().requests()) {
        return i;
      }
    }
    return grants.size() - 1;
  }

  /** How many messages were sent between two events. One to the sender itself crosses no link. */
  private static long messages(History history, int from, int until) {
    return IntStream.range(0, history.size())
        .filter(event -> isAfter(history, event, from) && !isAfter(history, event, until))
        .mapToLong(
            event ->
                history.to(event).stream()
                    .filter(to -> !to.equals(history.processName(event)))
                    .count())
        .sum();
  }

  private static boolean isAfter(History history, int event, int other) {
    int byTime = Long.compare(history.time(event), history.time(other));
    return byTime == 0 ? event > other : byTime > 0;
  }

  private static double rounded(double number) {
    return Math.rint(number * 1000) / 1000;
  }
}
