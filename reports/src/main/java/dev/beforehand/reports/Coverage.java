package dev.beforehand.reports;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a search reached, over all its runs.
 *
 * @param mostWaiting the most processes that waited at one moment
 * @param faults how often each kind of fault took effect
 */
public record Coverage(
    long runs, long events, long grants, int mostWaiting, Map<String, Long> faults) {
  public static final Coverage NOTHING = new Coverage(0, 0, 0, 0, Map.of());

  /** Such as "loss (12 times), pause (1 time)". */
  String faultsInWords() {
    return faults.isEmpty()
        ? "none"
        : new TreeMap<>(faults)
            .entrySet().stream()
                .map(
                    kind ->
                        Words.name(kind.getKey())
                            + " ("
                            + Words.count(kind.getValue(), "time")
                            + ")")
                .collect(Collectors.joining(", "));
  }

  public Coverage plus(Coverage other) {
    Map<String, Long> all = new TreeMap<>(faults);
    other.faults.forEach((kind, count) -> all.merge(kind, count, Long::sum));
    return new Coverage(
        runs + other.runs,
        events + other.events,
        grants + other.grants,
        Math.max(mostWaiting, other.mostWaiting),
        all);
  }
}
