package dev.beforehand.harness.search;

import dev.beforehand.harness.progress.ProgressLine;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The loop over seeds of every kind of test, each of which says how to make the run of one seed. It
 * goes on until the verdicts are decided or the seeds or the time are used up.
 */
public abstract class SeedSearch {

  /**
   * A run's summary, with the whole run if a report may need it.
   *
   * @param last whether the seeds or the time were used up when it ended
   */
  record FinishedRun(RunSummary summary, @Nullable JudgedRun whole, boolean last) {}

  /** Gives the batch that begins with a run, once it is made. */
  interface Batches<X extends Exception> {
    List<FinishedRun> from(long index) throws X;
  }

  protected final VerdictAccumulator verdicts;
  final SeedRange seeds;
  final long runs;
  // Only the loop of one machine sets this. A cluster's driver keeps the time for its executors.
  private volatile @Nullable Searching searching;

  /** A loop that began at this {@link System#nanoTime}. */
  private record Searching(long began, ProgressLine line) {}

  /** A search that adds its runs to these verdicts, which outlast a run that throws. */
  protected SeedSearch(VerdictAccumulator verdicts, SeedRange seeds) {
    this.verdicts = verdicts;
    this.seeds = seeds;
    this.runs = seeds.count();
    if (seeds.maxTime() != null) {
      verdicts.nameSeedsFrom(seeds.first());
    }
  }

  /** Makes the run of a seed, which is the search's {@code index}th from 0, and judges it. */
  protected abstract JudgedRun runSeed(long index, long seed);

  /** A run that {@link #runSeed} gave, with all the events that a report needs. */
  JudgedRun whole(JudgedRun run) {
    return run;
  }

  /** The kinds of message to count, so that a report can name those that were never sent. */
  List<String> messageKinds() {
    return List.of();
  }

  /** Makes one run at a time on this thread, and tells {@code progress} how many are done. */
  public void run(LongConsumer progress) {
    search(from -> runBatch(from, 1), 1, progress);
  }

  <X extends Exception> void search(Batches<X> batches, int size, LongConsumer progress) throws X {
    try (ProgressLine line = showProgress()) {
      searching = new Searching(System.nanoTime(), line);
      boolean more = runs > 0;
      for (long from = 0; more && !verdicts.isDecided(); from += size) {
        List<FinishedRun> batch = batches.from(from);
        add(batch);
        progress.accept(verdicts.coverage().runs());
        more = from + size < runs && !batch.get(batch.size() - 1).last();
      }
    }
  }

  ProgressLine showProgress() {
    return ProgressLine.counting(
        "run", seeds.runs() == null ? ProgressLine.UNKNOWN : runs, seeds.maxTime());
  }

  /** Adds runs in order, until the verdicts are decided. */
  void add(List<FinishedRun> finished) {
    finished.stream()
        .takeWhile(any -> !verdicts.isDecided())
        .forEach(run -> verdicts.add(run.summary(), run.whole()));
  }

  /**
   * Makes up to {@code size} runs on this thread, from one that is counted from 0. Many threads may
   * call it at once.
   */
  List<FinishedRun> runBatch(long from, long size) {
    List<FinishedRun> finished = new ArrayList<>();
    for (long index = from; index - from < size && index < runs; index++) {
      JudgedRun judged = runSeed(index, seed(index));
      RunSummary summary = RunSummary.of(judged, messageKinds());
      boolean last = isLast(index);
      finished.add(
          new FinishedRun(
              summary, last || verdicts.needsWhole(summary) ? whole(judged) : null, last));
      Optional.ofNullable(searching).ifPresent(loop -> loop.line().add(1));
      if (last
          || judged.run().history().ending().error() != null
          || Thread.currentThread().isInterrupted()) {
        break;
      }
    }
    return finished;
  }

  long seed(long index) {
    return seeds.first() + index;
  }

  /** Whether no run follows this one, which has just ended. */
  protected boolean isLast(long index) {
    Searching loop = searching;
    return index == runs - 1 || (loop != null && seeds.isOutOfTime(loop.began()));
  }
}
