package dev.beforehand.reports.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes a benchmark's results as CSV, one line for each point. What was not measured is an empty
 * field.
 */
final class BenchCsv {
  private static final String HEADINGS =
      "protocol,runtime,nodes,contenders,latency_ms,jitter_ms,hold_ms,grants,acquire_p50_ms,"
          + "acquire_p99_ms,acquire_max_ms,grants_per_second,messages_per_grant,slow_by_ms,"
          + "slow_acquire_p50_ms,slow_grants_per_second,verdict\n";

  private BenchCsv() {}

  static String of(BenchReport report) {
    List<List<Object>> rows = report.points().stream().map(point -> row(report, point)).toList();
    try {
      return HEADINGS + new CsvMapper().writeValueAsString(rows);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Object> row(BenchReport report, BenchPoint point) {
    BenchPoint.Load load = point.load();
    return List.of(
        point.protocol(),
        report.runtime(),
        load.nodes(),
        load.contenders(),
        Durations.millis(load.latency()),
        Durations.millis(load.jitter()),
        Durations.millis(report.hold()),
        field(point.figures(), any -> (double) any.grants()),
        field(point.figures(), any -> Durations.millis(any.p50())),
        field(point.figures(), any -> Durations.millis(any.p99())),
        field(point.figures(), any -> Durations.millis(any.max())),
        field(point.figures(), Figures::grantsPerSecond),
        field(point.figures(), Figures::messagesPerGrant),
        Durations.millis(report.slow()),
        field(point.slowed(), any -> Durations.millis(any.p50())),
        field(point.slowed(), Figures::grantsPerSecond),
        point.verdict().toString());
  }

  private static String field(@Nullable Figures figures, ToDoubleFunction<Figures> which) {
    return figures == null || Double.isInfinite(which.applyAsDouble(figures))
        ? ""
        : BigDecimal.valueOf(which.applyAsDouble(figures)).stripTrailingZeros().toPlainString();
  }
}
