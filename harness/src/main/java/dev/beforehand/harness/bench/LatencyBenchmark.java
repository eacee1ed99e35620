package dev.beforehand.harness.bench;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Result;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.run.Run;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.output.HistoryReport;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.output.OutputFolder.Content;
import dev.beforehand.harness.output.ShellCommands;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.histories.json.JsonHistoryWriter;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.bench.BenchPoint;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import dev.beforehand.reports.bench.BenchPoint.Load;
import dev.beforehand.reports.bench.BenchReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Expectation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Measures protocols point by point, checks each history, and writes up what it has gathered. */
public final class LatencyBenchmark {
  private static final Duration HANDLER_LIMIT = Duration.ofSeconds(10);

  /** A point, with the checker's finding on each property over both its runs. */
  public record Measured(BenchPoint point, Map<String, Finding> findings) {}

  /** The files that were written. */
  public record Files(Path page, Path csv, Path index) {}

  private final Runtimes runtime;
  private final BenchWorkload workload;
  private final @Nullable OutputFolder folder;
  private final List<Measured> gathered = new ArrayList<>();

  /** Violations and results go to the folder, if there is one. */
  public LatencyBenchmark(Runtimes runtime, BenchWorkload workload, @Nullable OutputFolder folder) {
    this.runtime = runtime;
    this.workload = workload;
    this.folder = folder;
  }

  /**
   * Measures a subject under each load.
   *
   * @param properties those to judge; if none, those that the protocol promises without faults
   */
  public void measure(
      ProtocolUnderTest subject,
      List<Property> properties,
      List<Load> loads,
      Consumer<Measured> listener) {
    TestTarget target =
        new TestTarget(
            subject, properties.isEmpty() ? promised(subject) : properties, HANDLER_LIMIT);
    for (int nodes : loads.stream().map(Load::nodes).distinct().toList()) {
      try (Runner runner = runtime.open(subject, nodes)) {
        for (Load load : loads) {
          if (load.nodes() == nodes) {
            Measured measured = new PointMeasurement(target, runner, load).measure();
            gathered.add(measured);
            listener.accept(measured);
          }
        }
      }
    }
  }

  private static List<Property> promised(ProtocolUnderTest subject) {
    return subject.traits().properties().stream()
        .filter(name -> subject.excuses(name, List.of()).isEmpty())
        .map(Checker::property)
        .toList();
  }

  public BenchReport report() {
    List<BenchPoint> points = gathered.stream().map(Measured::point).toList();
    return new BenchReport(
        runtime.name(), workload.hold(), workload.slow(), workload.warmup(), points);
  }

  /** Writes the page and the CSV file, and lists the page in the index. */
  public Optional<Files> publish() {
    OutputFolder out = folder;
    if (out == null) {
      return Optional.empty();
    }
    BenchReport report = report();
    String owner = "bench " + runtime.name();
    Path csv = out.write(owner, owner, ".csv", Content.of(report.csv()));
    Path page = out.write(owner, owner, ".html", Content.of(HtmlReport.bench(report, nameOf(csv))));
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    for (Measured measured : gathered) {
      measured
          .findings()
          .forEach(
              (property, finding) ->
                  cells.merge(
                      property,
                      new IndexRow.Cell(
                          finding.verdict(), Expectation.PROMISED, finding.summary(), nameOf(page)),
                      (a, b) -> a.verdict().and(b.verdict()) == a.verdict() ? a : b));
    }
    long runs = gathered.size() * (workload.slow() > 0 ? 2L : 1L);
    String setup = "runtime " + runtime.name();
    IndexRow row =
        new IndexRow("Benchmark", setup, "latency", TestMethod.SEARCH, runs, cells, nameOf(page));
    return Optional.of(new Files(page, csv, out.list(owner, row)));
  }

  private static String nameOf(Path file) {
    return file.getFileName().toString();
  }

  /** The runs of one point. */
  private final class PointMeasurement {
    private final TestTarget target;
    private final Runner runner;
    private final Load load;
    private final Map<String, Finding> findings = new LinkedHashMap<>();
    private Finding worst = Finding.holds();
    private @Nullable String page;

    PointMeasurement(TestTarget target, Runner runner, Load load) {
      this.target = target;
      this.runner = runner;
      this.load = load;
    }

    Measured measure() {
      Figures figures = run(workload.scenario(load), "");
      Figures slowed = workload.slow() > 0 ? run(workload.slowed(load), ", one slow") : null;
      String protocol = target.subject().title();
      return new Measured(
          new BenchPoint(protocol, load, figures, slowed, worst.verdict(), worst.summary(), page),
          findings);
    }

    private @Nullable Figures run(Scenario scenario, String variant) {
      Run run = target.watch(() -> runner.run(scenario, target.header(null)));
      Result result = target.judge(run.history());
      String doubt = run.doubt();
      result
          .findings()
          .forEach(
              (property, finding) -> {
                boolean doubted = doubt != null && finding.verdict() == Verdict.HOLDS;
                Finding found = doubted ? Finding.unknown(String.valueOf(doubt)) : finding;
                findings.merge(property, found, PointMeasurement::worse);
                worst = worse(worst, found);
              });
      if (result.verdict() == Verdict.VIOLATED && page == null) {
        page = tell(result, variant);
      }
      Figures figures = BenchStatistics.read(result.analysis(), scenario, workload.warmup());
      if (figures == null) {
        worst =
            worse(
                worst,
                Finding.unknown(
                    "a contender was done before the load was steady; try more --requests or fewer --contenders"));
      }
      return figures;
    }

    private static Finding worse(Finding a, Finding b) {
      return a.verdict().and(b.verdict()) == a.verdict() ? a : b;
    }

    /** Saves a history that failed its check, and returns the page that tells why. */
    private @Nullable String tell(Result result, String variant) {
      OutputFolder out = folder;
      if (out == null) {
        return null;
      }
      String name =
          "%s, %s, latency %s%s"
              .formatted(
                  target.subject().title(),
                  load.describe(),
                  Durations.format(load.latency()),
                  variant);
      Path history =
          out.write(
              "bench " + name, name, ".jsonl", to -> JsonHistoryWriter.write(result.history(), to));
      String command = ShellCommands.beforehand(List.of("check", ShellCommands.argument(history)));
      return HistoryReport.of(name, result, command, out, false)
          .page()
          .map(LatencyBenchmark::nameOf)
          .orElse(null);
    }
  }
}
