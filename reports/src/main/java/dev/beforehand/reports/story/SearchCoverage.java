package dev.beforehand.reports.story;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * What a search reached, over all its runs. The coverage of several searches adds up to the same in
 * any order. Lengths are in nanoseconds.
 *
 * @param mostWaiting the most processes that waited at one moment
 * @param faults how often each kind of fault took effect
 * @param contendedRuns the runs in which a process asked while another waited or held the lock
 * @param longestFaults for each kind of fault that lasts a while, the longest that took effect
 * @param timers the timers that were set, by name, where the runtime sees that
 * @param messages how often each kind of message was sent: those that the protocol declares, or
 *     else all
 */
public record SearchCoverage(
    long runs,
    long events,
    long grants,
    int mostWaiting,
    Map<String, Long> faults,
    long contendedRuns,
    Map<String, Long> longestFaults,
    long longestLease,
    Map<String, TimerUse> timers,
    Map<String, Long> messages) {
  /** Of more names of timers or of messages than this, the first in alphabetical order are kept. */
  public static final int MAX_TIMERS = 100;

  public static final SearchCoverage NOTHING = new SearchCoverage(0, 0, 0, 0, Map.of());

  /** The longest that a timer was set for, and how often it fired. */
  public record TimerUse(long longest, long fired) {
    public TimerUse plus(TimerUse other) {
      return new TimerUse(Math.max(longest, other.longest), fired + other.fired);
    }
  }

  /** A coverage of nothing but counts. */
  public SearchCoverage(
      long runs, long events, long grants, int mostWaiting, Map<String, Long> faults) {
    this(runs, events, grants, mostWaiting, faults, 0, Map.of(), 0, Map.of(), Map.of());
  }

  /** This coverage, saying nothing of how long its leases were. */
  public SearchCoverage withoutLeases() {
    return new SearchCoverage(
        runs,
        events,
        grants,
        mostWaiting,
        faults,
        contendedRuns,
        longestFaults,
        0,
        timers,
        messages);
  }

  public SearchCoverage plus(SearchCoverage other) {
    return new SearchCoverage(
        runs + other.runs,
        events + other.events,
        grants + other.grants,
        Math.max(mostWaiting, other.mostWaiting),
        merge(faults, other.faults, Long::sum),
        contendedRuns + other.contendedRuns,
        merge(longestFaults, other.longestFaults, Math::max),
        Math.max(longestLease, other.longestLease),
        firstNames(merge(timers, other.timers, TimerUse::plus)),
        firstNames(merge(messages, other.messages, Long::sum)));
  }

  private static <V> Map<String, V> firstNames(Map<String, V> all) {
    if (all.size() <= MAX_TIMERS) {
      return all;
    }
    TreeMap<String, V> kept = new TreeMap<>(all);
    while (kept.size() > MAX_TIMERS) {
      kept.pollLastEntry();
    }
    return kept;
  }

  private static <V> Map<String, V> merge(
      Map<String, V> one, Map<String, V> other, BinaryOperator<V> add) {
    if (other.isEmpty()) {
      return one;
    }
    Map<String, V> all = new TreeMap<>(one);
    other.forEach((key, value) -> all.merge(key, value, add));
    return all;
  }

  /** The longest that any timer was set for, or 0. */
  public long longestTimer() {
    return timers.values().stream().mapToLong(TimerUse::longest).max().orElse(0);
  }

  /** The timers that were set and never fired. */
  public List<String> unfiredTimers() {
    return timers.entrySet().stream()
        .filter(timer -> timer.getValue().fired() == 0)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** The kinds of message that the protocol declares and never sent. */
  public List<String> unsentMessages() {
    return messages.entrySet().stream()
        .filter(kind -> kind.getValue() == 0)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** All of this in words, as labelled rows for a page. */
  public Map<String, String> describe() {
    return new CoverageText(this).rows();
  }

  /** The most important of this in words, as labelled rows for a terminal. */
  public Map<String, String> brief() {
    return new CoverageText(this).brief();
  }
}
