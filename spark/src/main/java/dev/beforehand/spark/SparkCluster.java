package dev.beforehand.spark;

import dev.beforehand.harness.search.Cluster.RangeFailedException;
import dev.beforehand.harness.search.RangeResult;
import dev.beforehand.spark.RangeTask.Range;
import dev.beforehand.spark.RangeTask.Reply;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Sends out the ranges of one search in waves. A wave is a Spark job with a range for each core,
 * and Spark retries the ranges of a lost executor.
 */
final class SparkCluster {
  // The second wave keeps the cores busy while the last ranges of the first end.
  private static final int WAVES_AT_ONCE = 2;

  // Long enough to hide the cost of a task, and short enough to stop soon after a failure.
  private static final double SECONDS_PER_RANGE = 2;

  private final JavaSparkContext context;
  private final RangeTask task;
  private final long runs;
  private long sent;
  private double runsPerSecond;

  SparkCluster(JavaSparkContext context, RangeTask task, long runs) {
    this.context = context;
    this.task = task;
    this.runs = runs;
  }

  /** Gives the result of each range to {@code wantsMore}, in order, until that returns false. */
  void search(Predicate<RangeResult> wantsMore) throws RangeFailedException {
    Deque<Future<List<Reply>>> waves = new ArrayDeque<>();
    try {
      while (sent < runs || !waves.isEmpty()) {
        while (sent < runs && waves.size() < WAVES_AT_ONCE) {
          waves.add(sendWave());
        }
        List<Reply> replies = await(waves.removeFirst());
        runsPerSecond = replies.stream().mapToDouble(Reply::runsPerSecond).average().orElse(0);
        for (Reply reply : replies) {
          if (!wantsMore.test(RangeResult.fromJson(reply.json()))) {
            return;
          }
        }
      }
    } finally {
      waves.forEach(wave -> wave.cancel(true));
    }
  }

  private Future<List<Reply>> sendWave() throws RangeFailedException {
    try {
      int cores = context.defaultParallelism();
      double wanted = Math.min(runsPerSecond * SECONDS_PER_RANGE, (double) (runs - sent) / cores);
      long size = Math.max(1, (long) Math.ceil(wanted / task.batch())) * task.batch();
      List<Range> ranges = new ArrayList<>();
      while (sent < runs && ranges.size() < cores) {
        long from = sent;
        sent += Math.min(size, runs - sent);
        ranges.add(new Range(from, sent));
      }
      return context.parallelize(ranges, ranges.size()).map(task).collectAsync();
    } catch (IllegalStateException stopped) {
      throw failed(stopped);
    }
  }

  private static List<Reply> await(Future<List<Reply>> wave) throws RangeFailedException {
    try {
      return wave.get();
    } catch (ExecutionException e) {
      throw failed(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted");
    }
  }

  private static RangeFailedException failed(Exception e) {
    Throwable cause = e.getCause() == null ? e : e.getCause();
    // Spark's messages go on with a stack trace, which its log has too.
    String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new RangeFailedException("Spark gave up: " + reason, e);
  }
}
