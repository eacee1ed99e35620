package dev.beforehand.spark;

import dev.beforehand.harness.cli.ClusterCommandLine;
import dev.beforehand.harness.search.ProtocolSearch;
import dev.beforehand.harness.search.RangeResult;
import dev.beforehand.harness.search.RangeSearch;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.api.java.function.Function;

/**
 * Searches one range on an executor.
 *
 * @param args the command's arguments
 * @param search which of the command's searches it is
 * @param batch how many runs are made at a time
 */
record RangeTask(List<String> args, int search, int batch)
    implements Function<RangeTask.Range, RangeTask.Reply> {

  /** The runs from {@code from} up to but not including {@code to}. */
  record Range(long from, long to) implements Serializable {}

  /** A {@link RangeResult} as JSON, and how fast the range was searched. */
  record Reply(String json, double runsPerSecond) implements Serializable {}

  // A search begins with pilot runs, so later tasks use it again. Two never share one, and one that
  // was interrupted is dropped, since a stuck handler may hold its lock.
  private static final Map<RangeTask, Queue<ProtocolSearch>> IDLE = new ConcurrentHashMap<>();

  @Override
  public Reply call(Range range) {
    Queue<ProtocolSearch> idle = IDLE.computeIfAbsent(this, any -> new ConcurrentLinkedQueue<>());
    ProtocolSearch seeds = idle.poll();
    if (seeds == null) {
      seeds = new ClusterCommandLine(args, UserJars.find()).search(search);
    }
    long start = System.nanoTime();
    RangeResult result = RangeSearch.search(seeds, range.from(), range.to(), batch);
    double seconds = (System.nanoTime() - start) / 1e9;
    if (!result.wasInterrupted()) {
      idle.add(seeds);
    }
    return new Reply(result.toJson(), (range.to() - range.from()) / seconds);
  }
}
