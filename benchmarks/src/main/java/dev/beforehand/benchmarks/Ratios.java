package dev.beforehand.benchmarks;

import static dev.beforehand.benchmarks.CheckBenchmark.LARGE;
import static dev.beforehand.benchmarks.CheckBenchmark.SMALL;
import static java.util.Objects.requireNonNull;

import dev.beforehand.harness.Beforehand;
import dev.beforehand.harness.output.HistoryFile;
import dev.beforehand.histories.History;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.util.ListStatistics;

/** Runs the benchmarks, and prints each one as a ratio to its baseline in the same run. */
public final class Ratios {
  private static final int ROUNDS = 3;

  private Ratios() {}

  /** Takes {@code check} or {@code search} to run only those. */
  public static void main(String[] args) throws RunnerException {
    if (!List.of(args).contains("search")) {
      record(SMALL);
      record(LARGE);
      Map<String, Double> seconds = run(CheckBenchmark.class);
      print(seconds, "check " + LARGE, "check " + SMALL);
      print(seconds, "check " + LARGE, "tokenise " + LARGE);
    }
    if (!List.of(args).contains("check")) {
      Map<String, Double> seconds = run(SearchBenchmark.class);
      print(seconds, "simulateAndCheck", "simulate");
      print(seconds, "searchOnOneThread", "searchOnTwoThreads");
      System.out.printf(
          Locale.ROOT, "each of these has %,d events%n", new SearchBenchmark().simulate());
    }
  }

  /** Saves a history of Lamport's mutex with 8 processes and at least this many events. */
  private static void record(int events) {
    Path file = CheckBenchmark.fileOf(events);
    if (!Files.exists(file)) {
      History history = simulate((int) (1005L * events / simulate(1000).size()));
      HistoryFile.save(history, file);
      System.out.printf(Locale.ROOT, "%s has %,d events%n", file, history.size());
    }
  }

  private static History simulate(int requests) {
    return Beforehand.test("lamport")
        .nodes(8)
        .requests(requests)
        .runs(1)
        .search()
        .history()
        .orElseThrow();
  }

  /**
   * The median seconds of each method. Rounds keep a slow spell of the machine from taking sides.
   */
  private static Map<String, Double> run(Class<?> benchmark) throws RunnerException {
    Options options =
        new OptionsBuilder().include(benchmark.getName()).shouldFailOnError(true).build();
    Map<String, ListStatistics> samples = new HashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (RunResult result : new Runner(options).run()) {
        String events = result.getParams().getParam("events");
        String name = result.getPrimaryResult().getLabel() + (events == null ? "" : " " + events);
        ListStatistics all = samples.computeIfAbsent(name, any -> new ListStatistics());
        for (IterationResult iteration : result.getAggregatedResult().getIterationResults()) {
          all.addValue(iteration.getPrimaryResult().getScore());
        }
      }
    }
    Map<String, Double> seconds = new HashMap<>();
    samples.forEach((name, all) -> seconds.put(name, all.getPercentile(50)));
    return seconds;
  }

  private static void print(Map<String, Double> seconds, String measured, String baseline) {
    double over = requireNonNull(seconds.get(measured));
    double under = requireNonNull(seconds.get(baseline));
    System.out.printf(
        Locale.ROOT,
        "%s / %s = %.3f s / %.3f s = %.2f%n",
        measured,
        baseline,
        over,
        under,
        over / under);
  }
}
