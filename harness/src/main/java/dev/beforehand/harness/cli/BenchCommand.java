package dev.beforehand.harness.cli;

import dev.beforehand.harness.Runtimes;
import dev.beforehand.harness.bench.BenchSettings;
import dev.beforehand.harness.bench.LatencyBenchmark;
import dev.beforehand.harness.cli.options.ProtocolOptions;
import dev.beforehand.harness.cli.options.RuntimeOptions;
import dev.beforehand.harness.load.ProtocolUnderTest;
import dev.beforehand.harness.progress.ProgressLine;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.bench.BenchPoint;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import dev.beforehand.reports.bench.BenchPoint.Load;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The command {@code bench}, which measures locks under injected latency. */
@Command(name = "bench", description = "Measures locks under injected latency.")
final class BenchCommand implements Callable<Integer> {
  private static final int SIMULATED_REQUESTS = 200;
  private static final int REAL_REQUESTS = 30;

  @Option(
      names = "--protocol",
      required = true,
      paramLabel = "P",
      split = ",",
      description = "The protocols to compare: built-in ones, or classes.")
  private List<String> protocols = new ArrayList<>();

  @Option(
      names = "--latency",
      paramLabel = "D",
      split = ",",
      defaultValue = "0ms,5ms,10ms,20ms,30ms",
      description = "The latencies of a link, one way (default ${DEFAULT-VALUE}).")
  private List<String> latencies = new ArrayList<>();

  @Option(
      names = "--jitter",
      paramLabel = "D",
      split = ",",
      defaultValue = "0ms",
      description = "How much longer or shorter a message may take (default ${DEFAULT-VALUE}).")
  private List<String> jitters = new ArrayList<>();

  @Option(
      names = "--nodes",
      paramLabel = "N",
      split = ",",
      defaultValue = "3",
      description = "The numbers of processes (default ${DEFAULT-VALUE}).")
  private List<Integer> nodes = new ArrayList<>();

  @Option(
      names = "--contenders",
      paramLabel = "K",
      split = ",",
      defaultValue = "1",
      description = "How many of the processes request (default ${DEFAULT-VALUE}).")
  private List<Integer> contenders = new ArrayList<>();

  @Option(
      names = "--hold",
      paramLabel = "D",
      description = "How long the lock is held (default ${DEFAULT-VALUE}).")
  private String hold = "1ms";

  @Option(
      names = "--slow",
      paramLabel = "D",
      description =
          "Each point is run again with P0's messages this much slower; 0 for not (default ${DEFAULT-VALUE}).")
  private String slow = "20ms";

  @Option(
      names = "--requests",
      paramLabel = "R",
      description =
          "Requests of each contender (default "
              + SIMULATED_REQUESTS
              + ", or "
              + REAL_REQUESTS
              + " on a real network).")
  private @Nullable Integer requests;

  @Option(
      names = "--warmup",
      paramLabel = "G",
      description = "Grants to leave out at the start (default ${DEFAULT-VALUE}).")
  private int warmup = 20;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "The seed of the jitter (default ${DEFAULT-VALUE}).")
  private long seed = 1;

  @Mixin private ProtocolOptions subject = new ProtocolOptions();
  @Mixin private RuntimeOptions where = new RuntimeOptions();
  @Mixin private CommandOutput output = new CommandOutput();

  private int status = ExitStatus.HOLDS;

  @Override
  public Integer call() {
    Runtimes runtime = where.runtime();
    int usual = runtime.equals(Runtimes.SIMULATOR) ? SIMULATED_REQUESTS : REAL_REQUESTS;
    BenchSettings settings =
        new BenchSettings(
            requests == null ? usual : requests,
            warmup,
            Durations.parse(hold),
            Durations.parse(slow),
            seed);
    List<Load> loads = loads();
    List<ProtocolUnderTest> subjects = protocols.stream().distinct().map(subject::subject).toList();
    if (loads.isEmpty() || subjects.isEmpty()) {
      throw new InputException("there is nothing to measure: one of the lists is empty");
    }

    LatencyBenchmark benchmark = new LatencyBenchmark(runtime, settings, output.folder());
    try (ProgressLine bar =
        ProgressLine.counting("point", (long) subjects.size() * loads.size(), null)) {
      for (ProtocolUnderTest one : subjects) {
        benchmark.measure(
            one,
            subject.properties(one.traits().workload()),
            loads,
            measured -> {
              status = ExitStatus.worse(status, ExitStatus.of(measured.point().verdict()));
              output.result(() -> json(one, runtime, settings, measured), () -> "");
              bar.add(1);
            });
      }
    }
    output.text(benchmark.report().text());
    LatencyBenchmark.BenchFiles files = benchmark.write();
    if (files.page() != null) {
      output.text("\nReport: " + TextReport.safe(files.page().toString()));
    }
    if (files.csv() != null) {
      output.text("\nCSV: " + TextReport.safe(files.csv().toString()));
    }
    output.index(files.index());
    output.writeFailed(benchmark.writeFailure());
    return status;
  }

  private List<Load> loads() {
    Set<Load> loads = new LinkedHashSet<>();
    for (int size : nodes) {
      for (int count : contenders) {
        for (String jitter : jitters) {
          for (String latency : latencies) {
            loads.add(new Load(size, count, Durations.parse(latency), Durations.parse(jitter)));
          }
        }
      }
    }
    loads.forEach(BenchSettings::require);
    return List.copyOf(loads);
  }

  private static JsonResult json(
      ProtocolUnderTest subject,
      Runtimes runtime,
      BenchSettings settings,
      LatencyBenchmark.MeasuredPoint measured) {
    BenchPoint point = measured.point();
    JsonResult json =
        new JsonResult()
            .put("protocol", subject.name())
            .put("runtime", runtime.name())
            .put("nodes", point.load().nodes())
            .put("contenders", point.load().contenders())
            .put("latencyMillis", number(Durations.millis(point.load().latency())))
            .put("jitterMillis", number(Durations.millis(point.load().jitter())));
    fields(point.figures()).forEach(json::put);
    Map<String, Object> slowed = fields(point.slowed());
    slowed.put("slowerByMillis", number(Durations.millis(settings.slow())));
    return json.put("withSlowProcess", point.slowed() == null ? null : slowed)
        .verdicts(point.verdict(), measured.findings())
        .put("reason", point.remark().isEmpty() ? null : point.remark());
  }

  private static Map<String, Object> fields(@Nullable Figures figures) {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (figures != null) {
      Map<String, Object> acquire = new LinkedHashMap<>();
      acquire.put("p50", number(Durations.millis(figures.p50())));
      acquire.put("p99", number(Durations.millis(figures.p99())));
      acquire.put("max", number(Durations.millis(figures.max())));
      fields.put("acquireMillis", acquire);
      if (Double.isFinite(figures.grantsPerSecond())) {
        fields.put("grantsPerSecond", number(figures.grantsPerSecond()));
      }
      fields.put("messagesPerGrant", number(figures.messagesPerGrant()));
      fields.put("grants", figures.grants());
    }
    return fields;
  }

  /** A whole number is written as one, since some scripts tell 30.0 from 30. */
  private static Object number(double value) {
    return value == Math.rint(value) ? (Object) (long) value : (Object) value;
  }
}
