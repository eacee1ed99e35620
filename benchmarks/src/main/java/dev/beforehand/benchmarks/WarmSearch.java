package dev.beforehand.benchmarks;

import dev.beforehand.benchmarks.planted.RaftLog;
import dev.beforehand.checker.Checker;
import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.Experiment;
import dev.beforehand.histories.History;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * {@code WarmSearch PROTOCOL search|judge SECONDS} times a million events of judged runs on one
 * thread: all that a search does for them, or only judging histories that are already made.
 */
final class WarmSearch {
  private static final int BATCH = 500;
  private static final int HISTORIES = 40;

  private WarmSearch() {}

  public static void main(String[] args) {
    double seconds = Double.parseDouble(args[2]);
    if (args[1].equals("search")) {
      AtomicLong seed = new AtomicLong(1);
      WarmTimer.print(
          seconds,
          1e6,
          () ->
              experiment(args[0])
                  .seed(seed.getAndAdd(BATCH))
                  .runs(BATCH)
                  .search()
                  .coverage()
                  .events());
      return;
    }
    List<History> histories =
        LongStream.rangeClosed(1, HISTORIES)
            .mapToObj(
                seed -> experiment(args[0]).seed(seed).runs(1).search().history().orElseThrow())
            .toList();
    WarmTimer.print(
        seconds,
        1e6,
        () ->
            histories.stream()
                .map(Checker::check)
                .mapToLong(result -> result.history().size())
                .sum());
  }

  private static Experiment experiment(String protocol) {
    Experiment experiment =
        protocol.equals("raft") ? Beforehand.test(RaftLog.correct()) : Beforehand.test(protocol);
    return experiment.faults("delay", "pause", "partition").threads(1).shrink(false).reportTo(null);
  }
}
