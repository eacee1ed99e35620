package dev.beforehand.reports.bench;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.util.Durations;
import dev.beforehand.reports.bench.BenchPoint.Figures;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says in words which protocols of a benchmark are fastest. One that was violated does not count.
 */
final class BenchRanking {
  // Figures that are this close, as a share of the better one, are a tie.
  private static final double TIE = 0.02;

  private BenchRanking() {}

  /** A sentence for each measure, of points that differ only in protocol and latency. */
  static List<String> of(List<BenchPoint> group) {
    return Stream.of(
            sentence("Fastest to acquire", group, BenchPoint::figures, any -> (double) any.p50()),
            sentence(
                "Most grants a second",
                group,
                BenchPoint::figures,
                any -> 1 / any.grantsPerSecond()),
            sentence("Fewest messages", group, BenchPoint::figures, Figures::messagesPerGrant),
            sentence(
                "Fastest with one slow process",
                group,
                BenchPoint::slowed,
                any -> (double) any.p50()))
        .filter(sentence -> !sentence.isEmpty())
        .toList();
  }

  private static String sentence(
      String measure,
      List<BenchPoint> group,
      Function<BenchPoint, @Nullable Figures> run,
      ToDoubleFunction<Figures> cost) {
    Map<Long, Map<String, Double>> costs = new TreeMap<>();
    for (BenchPoint point : group) {
      Figures figures = run.apply(point);
      if (figures != null && point.verdict() != Verdict.VIOLATED) {
        costs
            .computeIfAbsent(point.load().latency(), any -> new LinkedHashMap<>())
            .put(Wording.value(point.protocol()), cost.applyAsDouble(figures));
      }
    }
    int compared = BenchPlot.protocols(group).size();
    if (compared < 2 || costs.isEmpty()) {
      return "";
    }
    Map<String, List<String>> latencies = new LinkedHashMap<>();
    costs.forEach(
        (latency, byProtocol) ->
            latencies
                .computeIfAbsent(best(byProtocol, compared), any -> new ArrayList<>())
                .add(Durations.format(latency)));
    return latencies.entrySet().stream()
        .map(
            best ->
                best.getKey()
                    + " at "
                    + (costs.size() > 1 && latencies.size() == 1
                        ? "every latency"
                        : Wording.list(best.getValue())))
        .collect(Collectors.joining("; ", measure + ": ", "."));
  }

  private static String best(Map<String, Double> costs, int compared) {
    double least = costs.values().stream().min(Double::compare).orElseThrow();
    List<String> best =
        costs.entrySet().stream()
            .filter(one -> one.getValue() <= least * (1 + TIE))
            .map(Map.Entry::getKey)
            .toList();
    return best.size() == compared ? "a tie" : Wording.list(best);
  }
}
