package dev.beforehand.reports.story;

import java.util.Map;
import java.util.TreeMap;

/**
 * What a search reached, over all its runs.
 *
 * @param mostWaiting the most processes that waited at one moment
 * @param faults how often each kind of fault took effect
 */
public record SearchCoverage(
    long runs, long events, long grants, int mostWaiting, Map<String, Long> faults) {
  public static final SearchCoverage NOTHING = new SearchCoverage(0, 0, 0, 0, Map.of());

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
