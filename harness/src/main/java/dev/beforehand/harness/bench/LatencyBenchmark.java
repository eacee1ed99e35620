package dev.beforehand.harness.bench;

import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Property;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.Scenario;
import dev.beforehand.faults.net.RealProcessRunner;
import dev.beforehand.faults.run.Runner;
import dev.beforehand.harness.Outcome;
import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.output.IndexRows;
import dev.beforehand.harness.output.OutputFolder;
import dev.beforehand.harness.output.ReportWriter;
import dev.beforehand.harness.real.Runners;
import dev.beforehand.harness.search.JudgedRun;
import dev.beforehand.harness.search.PropertySelection;
import dev.beforehand.harness.search.TestTarget;
import dev.beforehand.harness.search.VerdictAccumulator;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.bench.BenchPoint;
import dev.beforehand.reports.bench.BenchReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.TestMethod;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Measures protocols under each load, judges each history, and reports the figures. */
public final class LatencyBenchmark {
  private static final Duration HANDLER_LIMIT = Duration.ofSeconds(10);

  /** A point, with the finding on each property over both its runs. */
  public record MeasuredPoint(BenchPoint point, Map<String, Finding> findings) {}

  /** The files that were written, which are null where there is no folder. */
  public record BenchFiles(@Nullable Path page, @Nullable Path csv, @Nullable Path index) {}

  private final Runtimes runtime;
  private final BenchSettings settings;
  private final @Nullable Path folder;
  private final List<BenchPoint> points = new ArrayList<>();
  // For each protocol, the outcome of all its runs.
  private final List<Outcome> outcomes = new ArrayList<>();
  private @Nullable String writeFailure;

  /** Violations and results go to the folder, if there is one. */
  public LatencyBenchmark(Runtimes runtime, BenchSettings settings, @Nullable Path folder) {
    this.runtime = runtime;
    this.settings = settings;
    this.folder = folder;
  }

  /**
   * Measures a protocol under each load.
   *
   * @param properties those to judge; if none, those that the protocol promises without faults
   */
  public void measure(
      ProtocolUnderTest subject,
      List<Property> properties,
      List<BenchPoint.Load> loads,
      Consumer<MeasuredPoint> listener) {
    subject.requireKnownNames(properties.stream().map(Property::name).toList());
    TestTarget target =
        new TestTarget(
            subject,
            PropertySelection.of(properties.isEmpty() ? promised(subject) : properties),
            HANDLER_LIMIT);
    VerdictAccumulator allRuns = new VerdictAccumulator(target.properties());
    for (int nodes : loads.stream().map(BenchPoint.Load::nodes).distinct().toList()) {
      try (Runner runner =
          Runners.open(runtime, subject, nodes, RealProcessRunner.Speed.AS_PLANNED, null, null)) {
        loads.stream()
            .filter(load -> load.nodes() == nodes)
            .forEach(load -> listener.accept(measure(target, runner, load, allRuns)));
      }
    }
    Outcome.Conditions row =
        new Outcome.Conditions(
            "bench",
            IndexRow.BENCHMARK,
            subject.title(),
            "runtime " + runtime.name(),
            TestMethod.SEARCH);
    outcomes.add(target.withExcuses(allRuns.outcome(row, Set.of()), Set.of(), null));
  }

  private static List<Property> promised(ProtocolUnderTest subject) {
    return PropertySelection.ofWorkload(subject.traits(), Map.of()).required().stream()
        .filter(property -> subject.excuses(property.name(), List.of()).isEmpty())
        .toList();
  }

  private MeasuredPoint measure(
      TestTarget target, Runner runner, BenchPoint.Load load, VerdictAccumulator allRuns) {
    VerdictAccumulator verdicts = new VerdictAccumulator(target.properties());
    List<BenchPoint.@Nullable Figures> figures = new ArrayList<>();
    for (Scenario scenario :
        settings.slow() > 0
            ? List.of(settings.scenario(load), settings.slowed(load))
            : List.of(settings.scenario(load))) {
      JudgedRun judged =
          target.judge(target.watch(() -> runner.run(scenario, target.header(null))), null);
      verdicts.add(judged);
      allRuns.add(judged);
      figures.add(BenchStatistics.read(judged.result().analysis(), scenario, settings.warmup()));
    }
    String protocol = target.subject().title();
    String latency = "latency " + Durations.format(load.latency());
    Outcome outcome =
        verdicts.outcome(
            new Outcome.Conditions(
                protocol, protocol, latency, "benchmark, " + load.describe(), TestMethod.SEARCH),
            Set.of());
    Finding worst =
        outcome.findings().values().stream()
            .filter(
                finding ->
                    finding.verdict() == outcome.verdict() && finding.verdict() != Verdict.HOLDS)
            .findFirst()
            .orElse(
                figures.contains(null)
                    ? Finding.unknown(
                        "a contender was done before the load was steady; try more --requests or fewer --contenders")
                    : Finding.holds());
    String name = protocol + ", " + load.describe() + ", " + latency;
    ReportWriter writer = new ReportWriter(folder, List.of("bench", name), name);
    Path page =
        outcome.failures().isEmpty()
            ? null
            : writer.write(target.withExcuses(outcome, Set.of(), null), false).page();
    keepFailureOf(writer);
    BenchPoint point =
        new BenchPoint(
            protocol,
            load,
            figures.get(0),
            figures.size() > 1 ? figures.get(1) : null,
            worst.verdict(),
            worst.summary(),
            page == null ? null : page.getFileName().toString());
    points.add(point);
    return new MeasuredPoint(point, outcome.findings());
  }

  public BenchReport report() {
    return new BenchReport(
        runtime.name(), settings.hold(), settings.slow(), settings.warmup(), points);
  }

  /** Writes the page and the CSV file, and lists the page in the index. */
  public BenchFiles write() {
    BenchReport report = report();
    ReportWriter writer = new ReportWriter(folder, List.of("bench", runtime.name()), "bench");
    Path csv = writer.save(runtime.name(), ".csv", OutputFolder.Content.of(report::csv));
    String index = writer.indexName();
    Path page =
        csv == null
            ? null
            : writer.save(
                runtime.name(),
                ".html",
                OutputFolder.Content.of(
                    () -> HtmlReport.bench(report, csv.getFileName().toString(), index)));
    Path listed =
        writer.list(outcomes.stream().map(one -> IndexRows.of(one, any -> page, page)).toList());
    keepFailureOf(writer);
    return new BenchFiles(page, csv, listed);
  }

  /** Why a file could not be written, or null if all were. */
  public @Nullable String writeFailure() {
    return writeFailure;
  }

  private void keepFailureOf(ReportWriter writer) {
    writeFailure = writeFailure != null ? writeFailure : writer.writeFailure();
  }
}
