package dev.beforehand.harness.search;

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
import java.util.concurrent.FutureTask;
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
  // The guard on mutable nodes is a second run, which costs less.
  private static final int REPEATED_EVERY = 8;

  /** A run's summary, with the whole run if a report may need it. */
  record FinishedRun(RunSummary summary, @Nullable JudgedRun whole) {}

  private final TestTarget target;
  private final Runner runner;
  private final LongFunction<Scenario> scenarios;
  private final long firstSeed;
  private final long runs;
  private final VerdictAccumulator verdicts;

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
    this.verdicts = new VerdictAccumulator(target.properties());
    verdicts.requireContention();
  }

  /** Searches in tasks of {@code batch} runs, and tells {@code progress} how many runs are done. */
  public VerdictAccumulator run(int threads, int batch, LongConsumer progress) {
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
      verdicts.add(target.judge(stuck.run, null));
    } catch (RuntimeException e) {
      if (runner instanceof Simulator) {
        throw e;
      }
      verdicts.endEarly(e);
    }
    return verdicts;
  }

  private void search(WatchedExecutor workers, int ahead, int batch, LongConsumer progress)
      throws WatchedExecutor.StuckHandlerException {
    Deque<FutureTask<List<FinishedRun>>> tasks = new ArrayDeque<>();
    long submitted = 0;
    while (!verdicts.isDecided() && (submitted < runs || !tasks.isEmpty())) {
      while (submitted < runs && tasks.size() < ahead) {
        long from = submitted;
        long to = from + Math.min(batch, runs - from);
        tasks.add(workers.submit(() -> runBatch(from, to)));
        submitted = to;
      }
      workers.await(tasks.removeFirst()).stream()
          .takeWhile(any -> !verdicts.isDecided())
          .forEach(run -> verdicts.add(run.summary(), run.whole()));
      progress.accept(verdicts.coverage().runs());
    }
  }

  /** Makes these runs, counted from 0, on this thread. Many threads may call it at once. */
  List<FinishedRun> runBatch(long from, long to) {
    List<FinishedRun> finished = new ArrayList<>();
    for (long index = from; index < to && !Thread.currentThread().isInterrupted(); index++) {
      long seed = seed(index);
      JudgedRun judged = target.judge(run(index, scenarios.apply(seed), target.header(seed)), seed);
      RunSummary summary = RunSummary.of(judged, MessageKinds.of(target.subject().protocol()));
      boolean keep = isLast(index) || verdicts.needsWhole(summary);
      finished.add(new FinishedRun(summary, keep ? judged : null));
      if (judged.run().history().ending().error() != null) {
        break;
      }
    }
    return finished;
  }

  TestTarget target() {
    return target;
  }

  VerdictAccumulator verdicts() {
    return verdicts;
  }

  long runs() {
    return runs;
  }

  long seed(long index) {
    return firstSeed + index;
  }

  boolean isLast(long index) {
    return index == runs - 1;
  }

  private Run run(long index, Scenario scenario, Header header) {
    if (target.subject().isMutable() && (index < GUARDED_FIRST || index % REPEATED_EVERY == 0)) {
      Run first = ((Simulator) runner).run(scenario, header, SimulationMode.GUARDED);
      return RepeatedRuns.difference(first, runner.run(scenario, header)).orElse(first);
    }
    boolean guarded = index < GUARDED_FIRST || index % GUARDED_EVERY == 0;
    return guarded && runner instanceof Simulator simulator
        ? simulator.run(scenario, header, SimulationMode.GUARDED)
        : runner.run(scenario, header);
  }
}
