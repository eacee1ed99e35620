package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.checker.Violation;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.faults.sim.SimulationMode;
import dev.beforehand.faults.sim.Simulator;
import dev.beforehand.histories.Header;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Runs one scenario for each seed of a range, until every property has failed or the seeds are used
 * up. Runs are made on many threads and taken in seed order, so the thread count changes nothing.
 */
public final class SeedSearch {
  // The guards cost many times a plain run, so only the first seeds and a few later ones have them.
  private static final int GUARDED_FIRST = 8;
  private static final int GUARDED_EVERY = 256;

  /** The first run that violated some property. Its scenario is unknown if a handler got stuck. */
  record JudgedRun(Run run, Result result, @Nullable Long seed) {}

  /** What the search found: the hits by property, and the last run if the seeds were used up. */
  public record SearchResult(
      Map<String, JudgedRun> failingRuns, VerdictAccumulator verdicts, @Nullable JudgedRun last) {}

  private record Sample(VerdictAccumulator.RunSummary digest, @Nullable JudgedRun hit) {}

  private final TestTarget target;
  private final Runner runner;
  private final LongFunction<Scenario> scenarios;
  private final long firstSeed;
  private final long runs;
  private final Map<String, JudgedRun> hits = new ConcurrentHashMap<>();
  private final VerdictAccumulator verdicts = new VerdictAccumulator();
  private @Nullable JudgedRun last;

  public SeedSearch(
      TestTarget target,
      Runner runner,
      LongFunction<Scenario> scenarios,
      long firstSeed,
      long runs) {
    this.target = target;
    this.runner = runner;
    this.scenarios = scenarios;
    this.firstSeed = firstSeed;
    this.runs = runs;
  }

  /** Searches in tasks of {@code batch} runs, and tells {@code progress} how many runs are done. */
  public SearchResult run(int threads, int batch, LongConsumer progress) {
    // One thread gets no task in advance, since a run of real processes cannot just be dropped.
    int ahead = threads == 1 ? 1 : 3 * threads;
    try (WatchedExecutor workers = new WatchedExecutor(threads, target.handlerLimit())) {
      try {
        search(workers, ahead, batch, progress);
      } catch (OutOfMemoryError e) {
        workers.drain();
        throw e;
      }
    } catch (WatchedExecutor.StuckHandlerException stuck) {
      Result result = target.judge(stuck.run.history());
      take(
          new Sample(
              VerdictAccumulator.RunSummary.of(stuck.run, result),
              new JudgedRun(stuck.run, result, null)));
    }
    return new SearchResult(Map.copyOf(hits), verdicts, last);
  }

  private void search(WatchedExecutor workers, int ahead, int batch, LongConsumer progress)
      throws WatchedExecutor.StuckHandlerException {
    Deque<Future<List<Sample>>> tasks = new ArrayDeque<>();
    long submitted = 0;
    while (!isDecided() && (submitted < runs || !tasks.isEmpty())) {
      while (submitted < runs && tasks.size() < ahead) {
        long from = submitted;
        long to = from + Math.min(batch, runs - from);
        tasks.add(workers.submit(() -> samples(from, to)));
        submitted = to;
      }
      workers.await(tasks.removeFirst()).stream()
          .takeWhile(any -> !isDecided())
          .forEach(this::take);
      progress.accept(verdicts.coverage().runs());
    }
  }

  private boolean isDecided() {
    return hits.containsKey(Checker.HANDLERS) || hits.size() == target.properties().size();
  }

  private List<Sample> samples(long from, long to) {
    List<Sample> samples = new ArrayList<>();
    for (long index = from; index < to && !Thread.currentThread().isInterrupted(); index++) {
      long seed = firstSeed + index;
      Run run = run(index, scenarios.apply(seed), target.header(seed));
      Result result = target.judge(run.history());
      boolean keep = index == runs - 1;
      for (Violation violation : result.violations()) {
        keep |= !hits.containsKey(violation.property());
      }
      samples.add(
          new Sample(
              VerdictAccumulator.RunSummary.of(run, result),
              keep ? new JudgedRun(run, result, seed) : null));
      if (run.history().ending().error() != null) {
        break;
      }
    }
    return samples;
  }

  private Run run(long index, Scenario scenario, Header header) {
    boolean guarded = index < GUARDED_FIRST || index % GUARDED_EVERY == 0;
    return guarded && runner instanceof Simulator simulator
        ? simulator.run(scenario, header, SimulationMode.GUARDED)
        : runner.run(scenario, header);
  }

  private void take(Sample sample) {
    verdicts.add(sample.digest());
    JudgedRun hit = sample.hit();
    if (hit == null) {
      return;
    }
    if (verdicts.coverage().runs() == runs) {
      last = hit;
    }
    sample
        .digest()
        .findings()
        .forEach(
            (property, finding) -> {
              if (finding.verdict() == Verdict.VIOLATED) {
                hits.putIfAbsent(property, hit);
              }
            });
  }
}
