package dev.beforehand.harness.search;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The loop over seeds of every kind of test, each of which says how to make the run of one seed. It
 * goes on until the verdicts are decided or the seeds are used up.
 */
public abstract class SeedSearch {

  /** A run's summary, with the whole run if a report may need it. */
  record FinishedRun(RunSummary summary, @Nullable JudgedRun whole) {}

  /** Gives the batch that begins with a run, once it is made. */
  interface Batches<X extends Exception> {
    List<FinishedRun> from(long index) throws X;
  }

  protected final VerdictAccumulator verdicts;
  final long runs;
  private final long firstSeed;

  /** A search that adds its runs to these verdicts, which outlast a run that throws. */
  protected SeedSearch(VerdictAccumulator verdicts, long firstSeed, long runs) {
    this.verdicts = verdicts;
    this.firstSeed = firstSeed;
    this.runs = runs;
  }

  /** Makes the run of a seed, which is the search's {@code index}th from 0, and judges it. */
  protected abstract JudgedRun runSeed(long index, long seed);

  /** The kinds of message to count, so that a report can name those that were never sent. */
  List<String> messageKinds() {
    return List.of();
  }

  /** Makes one run at a time on this thread, and tells {@code progress} how many are done. */
  public void run(LongConsumer progress) {
    search(from -> runBatch(from, 1), 1, progress);
  }

  <X extends Exception> void search(Batches<X> batches, int size, LongConsumer progress) throws X {
    for (long left = runs; left > 0 && !verdicts.isDecided(); left -= size) {
      add(batches.from(runs - left));
      progress.accept(verdicts.coverage().runs());
    }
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
      boolean keep = isLast(index) || verdicts.needsWhole(summary);
      finished.add(new FinishedRun(summary, keep ? judged : null));
      if (judged.run().history().ending().error() != null
          || Thread.currentThread().isInterrupted()) {
        break;
      }
    }
    return finished;
  }

  long seed(long index) {
    return firstSeed + index;
  }

  protected boolean isLast(long index) {
    return index == runs - 1;
  }
}
