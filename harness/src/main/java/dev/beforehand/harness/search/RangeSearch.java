package dev.beforehand.harness.search;

import dev.beforehand.checker.Checker;
import dev.beforehand.harness.search.RangeResult.Group;
import dev.beforehand.harness.search.RangeResult.Interruption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * An executor's part of a search on a {@link Cluster}: makes a range of the runs, and sums up those
 * with the same verdicts. Only the first run with given verdicts can end a search or appear in a
 * report, so it is a group of its own, and no group has runs from both sides of it.
 */
public final class RangeSearch {
  private final List<Group> closed = new ArrayList<>();
  private final Map<RunSummary.Verdicts, Group> open = new LinkedHashMap<>();
  private final Set<RunSummary.Verdicts> seen = new HashSet<>();

  private RangeSearch() {}

  /** Makes the runs from {@code from} up to but not including {@code to}, on one thread. */
  public static RangeResult search(ProtocolSearch search, long from, long to, int batch) {
    RangeSearch range = new RangeSearch();
    try (WatchedExecutor worker = new WatchedExecutor(1, search.target.handlerLimit())) {
      for (long start = from; start < to; start += batch) {
        long first = start;
        long size = Math.min(batch, to - first);
        List<SeedSearch.FinishedRun> finished;
        try {
          finished = worker.await(worker.submit(() -> search.runBatch(first, size)));
        } catch (CancellationException e) {
          throw e;
        } catch (WatchedExecutor.StuckHandlerException e) {
          return range.result(new Interruption(first, "a handler did not return"));
        } catch (RuntimeException | Error e) {
          // A retry would fail in the same way, and the driver has to report it.
          return range.result(new Interruption(first, e.toString()));
        }
        long index = first;
        for (SeedSearch.FinishedRun run : finished) {
          range.add(index, run.summary(), search.isLast(index));
          index++;
          if (run.summary().violated().contains(Checker.HANDLERS)) {
            return range.result(null);
          }
        }
      }
    }
    return range.result(null);
  }

  private void add(long index, RunSummary summary, boolean last) {
    RunSummary.Verdicts verdicts = summary.verdicts();
    if (seen.add(verdicts) || last) {
      closeGroups();
      closed.add(new Group(index, summary.withoutViolations()));
      return;
    }
    Group group = open.get(verdicts);
    open.put(
        verdicts,
        group == null
            ? new Group(index, summary.withoutViolations())
            : new Group(group.firstRun(), group.summary().plus(summary)));
  }

  private void closeGroups() {
    closed.addAll(open.values());
    open.clear();
  }

  private RangeResult result(@Nullable Interruption interruption) {
    closeGroups();
    return new RangeResult(closed, interruption);
  }
}
