package dev.beforehand.harness.search;

import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.harness.search.RangeResult.Group;
import dev.beforehand.harness.search.RangeResult.Interruption;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The driver's part of a search on a {@link Cluster}. It takes the ranges in seed order, and makes
 * again each run that a report needs, so the outcome is that of one machine. If such a run turns
 * out differently here, the search ends, and all that is not violated is unknown.
 */
public final class ClusterSearch {
  private final ProtocolSearch search;
  private final VerdictAccumulator verdicts;
  private final int batch;

  private ClusterSearch(ProtocolSearch search, int batch) {
    this.search = search;
    this.verdicts = search.verdicts;
    this.batch = batch;
  }

  /** Searches on the cluster, and tells {@code progress} how many runs are done. */
  public static VerdictAccumulator run(
      ProtocolSearch search, Cluster cluster, int batch, LongConsumer progress) {
    ClusterSearch driver = new ClusterSearch(search, batch);
    VerdictAccumulator verdicts = search.verdicts;
    long began = System.nanoTime();
    try (ProgressLine line = search.showProgress()) {
      cluster.search(
          search.runs,
          batch,
          range -> {
            long before = verdicts.coverage().runs();
            boolean wantsMore = driver.add(range, search.seeds.isOutOfTime(began));
            line.add(verdicts.coverage().runs() - before);
            progress.accept(verdicts.coverage().runs());
            return wantsMore;
          });
    } catch (Cluster.RangeFailedException e) {
      verdicts.abort(String.valueOf(e.getMessage()));
    }
    return verdicts;
  }

  /** Adds a range, and returns whether the search goes on. */
  private boolean add(RangeResult range, boolean outOfTime) {
    try {
      for (Group group : range.groups()) {
        if (!add(group) || verdicts.isDecided()) {
          return false;
        }
      }
      Interruption interruption = range.interruption();
      if (interruption != null) {
        repeat(interruption);
      } else if (outOfTime) {
        addLastRun();
      } else {
        return true;
      }
    } catch (WatchedExecutor.StuckHandlerException stuck) {
      verdicts.add(search.target.judge(stuck.run, null));
    }
    return false;
  }

  private boolean add(Group group) throws WatchedExecutor.StuckHandlerException {
    long index = group.firstRun();
    if (!search.isLast(index) && !verdicts.needsWhole(group.summary())) {
      verdicts.add(group.summary(), null);
      return true;
    }
    SeedSearch.FinishedRun again = runHere(index, 1).get(0);
    verdicts.add(again.summary(), again.whole());
    if (again.summary().verdicts().equals(group.summary().verdicts())) {
      return true;
    }
    List<String> violated = group.summary().violated();
    verdicts.abort(
        "seed "
            + search.seed(index)
            + " violated "
            + (violated.isEmpty() ? "nothing" : String.join(", ", violated))
            + " on an executor, and went otherwise on the driver:"
            + " the protocol is not deterministic, or the machines differ");
    return false;
  }

  /** A report may show the last run, so the driver makes one more. */
  private void addLastRun() throws WatchedExecutor.StuckHandlerException {
    long index = verdicts.coverage().runs();
    if (index < search.runs) {
      JudgedRun last =
          WatchedExecutor.watched(
              search.target.handlerLimit(), () -> search.runSeed(index, search.seed(index)));
      verdicts.add(RunSummary.of(last, search.messageKinds()), last);
    }
  }

  /** Makes an interrupted batch here, where it is expected to throw or get stuck as well. */
  private void repeat(Interruption interruption) throws WatchedExecutor.StuckHandlerException {
    long from = interruption.firstRun();
    long to = from + Math.min(batch, search.runs - from);
    search.add(runHere(from, batch));
    if (!verdicts.isDecided()) {
      verdicts.abort(
          "seeds %d to %d ran on the driver, but on an executor: %s"
              .formatted(search.seed(from), search.seed(to - 1), interruption.cause()));
    }
  }

  private List<SeedSearch.FinishedRun> runHere(long from, long size)
      throws WatchedExecutor.StuckHandlerException {
    return WatchedExecutor.watched(search.target.handlerLimit(), () -> search.runBatch(from, size));
  }
}
