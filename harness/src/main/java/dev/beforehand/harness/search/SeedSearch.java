package dev.beforehand.harness.search;

import dev.beforehand.harness.search.WatchedExecutor.StuckHandlerException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The loop over seeds of every kind of test. It makes one run for each seed of a range, until the
 * verdicts are decided or the seeds are used up. Runs are taken in seed order, so the number of
 * threads changes nothing.
 */
public final class SeedSearch {

  /** A run's summary, with the whole run if a report may need it. */
  record FinishedRun(RunSummary summary, @Nullable JudgedRun whole) {}

  /** Gives the batch that begins with a run, once it is made. */
  private interface Batches {
    List<FinishedRun> from(long index) throws StuckHandlerException;
  }

  private final SeededRuns source;
  private final VerdictAccumulator verdicts;
  private final long firstSeed;
  private final long runs;

  /** A search that adds its runs to these verdicts, which outlast a run that throws. */
  public SeedSearch(SeededRuns source, VerdictAccumulator verdicts, long firstSeed, long runs) {
    this.source = source;
    this.verdicts = verdicts;
    this.firstSeed = firstSeed;
    this.runs = runs;
  }

  /** Makes one run at a time, and tells {@code progress} how many are done. */
  public void run(LongConsumer progress) {
    run(1, 1, progress);
  }

  /** Searches in tasks of {@code batch} runs, and tells {@code progress} how many runs are done. */
  public void run(int threads, int batch, LongConsumer progress) {
    try {
      if (source.handlerLimit().isEmpty()) {
        search(from -> runBatch(from, batch), batch, progress);
      } else {
        searchUnderWatch(threads, batch, progress);
      }
    } catch (StuckHandlerException stuck) {
      add(stuck);
    }
  }

  private void search(Batches batches, int batch, LongConsumer progress)
      throws StuckHandlerException {
    for (long left = runs; left > 0 && !verdicts.isDecided(); left -= batch) {
      add(batches.from(runs - left));
      progress.accept(verdicts.coverage().runs());
    }
  }

  private void searchUnderWatch(int threads, int batch, LongConsumer progress)
      throws StuckHandlerException {
    // One thread gets no task in advance, since a run of real processes cannot just be dropped.
    int ahead = threads == 1 ? 1 : 3 * threads;
    Deque<FutureTask<List<FinishedRun>>> tasks = new ArrayDeque<>();
    try (WatchedExecutor workers = new WatchedExecutor(threads, handlerLimit())) {
      Batches batches =
          from -> {
            while (tasks.size() < ahead && (long) tasks.size() * batch < runs - from) {
              long start = from + (long) tasks.size() * batch;
              tasks.add(workers.submit(() -> runBatch(start, batch)));
            }
            return workers.await(tasks.removeFirst());
          };
      try {
        search(batches, batch, progress);
      } catch (OutOfMemoryError e) {
        tasks.clear();
        workers.drain();
        throw e;
      }
    }
  }

  /** Adds runs in order, until the verdicts are decided. */
  void add(List<FinishedRun> finished) {
    finished.stream()
        .takeWhile(any -> !verdicts.isDecided())
        .forEach(run -> verdicts.add(run.summary(), run.whole()));
  }

  void add(StuckHandlerException stuck) {
    verdicts.add(source.properties().judge(stuck.run, null));
  }

  /**
   * Makes up to {@code size} runs on this thread, from one that is counted from 0. Many threads may
   * call it at once.
   */
  List<FinishedRun> runBatch(long from, long size) {
    List<FinishedRun> finished = new ArrayList<>();
    for (long index = from; index - from < size && index < runs; index++) {
      JudgedRun judged = source.run(index, seed(index));
      RunSummary summary = RunSummary.of(judged, source.messageKinds());
      boolean keep = isLast(index) || verdicts.needsWhole(summary);
      finished.add(new FinishedRun(summary, keep ? judged : null));
      if (judged.run().history().ending().error() != null
          || Thread.currentThread().isInterrupted()) {
        break;
      }
    }
    return finished;
  }

  Duration handlerLimit() {
    return source.handlerLimit().orElseThrow();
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
}
