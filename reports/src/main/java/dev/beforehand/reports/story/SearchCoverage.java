package dev.beforehand.reports.story;

import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.text.Wording;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What a search reached, over all its runs.
 *
 * @param mostWaiting the most processes that waited at one moment
 * @param faults how often each kind of fault took effect
 */
public record SearchCoverage(
    long runs, long events, long grants, int mostWaiting, Map<String, Long> faults) {
  public static final SearchCoverage NOTHING = new SearchCoverage(0, 0, 0, 0, Map.of());

  /** Such as "loss (12 times), pause (1 time)". */
  public String faultsInWords() {
    return faults.isEmpty()
        ? "none"
        : new TreeMap<>(faults)
            .entrySet().stream()
                .map(
                    kind ->
                        Wording.name(kind.getKey())
                            + " ("
                            + TextFormat.count(kind.getValue(), "time")
                            + ")")
                .collect(Collectors.joining(", "));
  }

  public SearchCoverage plus(SearchCoverage other) {
    Map<String, Long> all = new TreeMap<>(faults);
    other.faults.forEach((kind, count) -> all.merge(kind, count, Long::sum));
    return new SearchCoverage(
        runs + other.runs,
        events + other.events,
        grants + other.grants,
        Math.max(mostWaiting, other.mostWaiting),
        all);
  }
}
