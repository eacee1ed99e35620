package dev.beforehand.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.harness.cli.ClusterCommandLine;
import dev.beforehand.harness.search.Cluster;
import dev.beforehand.histories.InputException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** The driver that {@code spark-submit} starts: the commands {@code run} and {@code matrix}. */
public final class SparkMain {
  private final List<String> args;
  private @Nullable JavaSparkContext context;

  private SparkMain(List<String> args) {
    this.args = args;
  }

  public static void main(String[] args) {
    // What Spark or users' code prints must not get between the lines that scripts read.
    System.setOut(System.err);
    System.exit(new SparkMain(List.of(args)).run());
  }

  private int run() {
    try {
      return new ClusterCommandLine(args, UserJars.find())
          .run(
              this::cluster,
              new FileOutputStream(FileDescriptor.out),
              new PrintWriter(System.err, true, UTF_8));
    } finally {
      if (context != null) {
        context.close();
      }
    }
  }

  /** Spark is started by the first search, so that wrong options are refused without it. */
  private Cluster cluster(int search) {
    return (runs, batch, wantsMore) ->
        new SparkCluster(context(), new RangeTask(args, search, batch), runs).search(wantsMore);
  }

  private JavaSparkContext context() {
    if (context == null) {
      SparkConf settings =
          new SparkConf()
              .setIfMissing("spark.log.level", "WARN")
              .setIfMissing("spark.ui.enabled", "false");
      // As in the launcher: this collector has the best throughput, and two may not be named.
      if (!settings.contains("spark.executor.defaultJavaOptions")) {
        settings.setIfMissing("spark.executor.extraJavaOptions", "-XX:+UseParallelGC");
      }
      try {
        context = new JavaSparkContext(settings);
      } catch (Exception e) { // Scala throws checked exceptions that it does not declare.
        throw new InputException("Spark did not start: " + e.getMessage());
      }
      context.setInterruptOnCancel(true);
    }
    return context;
  }
}
