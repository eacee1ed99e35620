package dev.beforehand.reports.story;

import dev.beforehand.histories.util.Durations;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Puts what a search reached into words. The model checker makes no runs, and so has no counts. */
record CoverageText(SearchCoverage coverage) {

  Map<String, String> brief() {
    List<String> reached = new ArrayList<>();
    if (coverage.runs() > 0) {
      reached.add(
          coverage.contendedRuns() == 0 ? "no contention" : "contention in " + contendedRuns());
      reached.add(
          coverage.faults().isEmpty()
              ? "no fault"
              : join(coverage.faults(), (kind, count) -> kind + length(" up to ", kind)));
      if (timeScale() > 0) {
        reached.add(longestTimerAndLease());
      }
    }
    List<String> missed = new ArrayList<>();
    if (!coverage.unfiredTimers().isEmpty()) {
      missed.add(named("timer", coverage.unfiredTimers()) + " never fired");
    }
    if (!coverage.unsentMessages().isEmpty()) {
      missed.add(named("message", coverage.unsentMessages()) + " never sent");
    }
    if (faultsAreShorterThanTimers()) {
      missed.add("no fault outlasted the longest timer or lease");
    }
    Map<String, String> rows = new LinkedHashMap<>();
    put(rows, "Reached", String.join("; ", reached));
    put(rows, "Not reached", String.join("; ", missed));
    return rows;
  }

  Map<String, String> rows() {
    Map<String, String> rows = new LinkedHashMap<>();
    if (coverage.runs() > 0) {
      rows.put(
          "Runs",
          "%s, with %s and %s"
              .formatted(
                  TextFormat.number(coverage.runs()),
                  TextFormat.count(coverage.events(), "event"),
                  TextFormat.count(coverage.grants(), "answered request")));
      rows.put(
          "Contention",
          coverage.contendedRuns() == 0
              ? "none: no process asked while another waited or held a lock"
              : "in %s, with up to %s waiting at once"
                  .formatted(contendedRuns(), TextFormat.count(coverage.mostWaiting(), "process")));
      rows.put(
          "Faults",
          coverage.faults().isEmpty()
              ? "none took effect"
              : join(
                  coverage.faults(),
                  (kind, count) ->
                      kind + " " + TextFormat.count(count, "time") + length(" for up to ", kind)));
      if (timeScale() > 0) {
        rows.put("Time scale", longestTimerAndLease());
      }
      put(
          rows,
          "Timers",
          join(
              coverage.timers(),
              (name, use) ->
                  "%s (up to %s) fired %s"
                      .formatted(
                          Wording.name(name),
                          Durations.format(use.longest()),
                          TextFormat.count(use.fired(), "time"))));
      put(
          rows,
          "Messages",
          join(
              coverage.messages(),
              (kind, count) -> Wording.name(kind) + " sent " + TextFormat.count(count, "time")));
    }
    put(rows, "Not reached", brief().getOrDefault("Not reached", ""));
    return rows;
  }

  private String contendedRuns() {
    return TextFormat.number(coverage.contendedRuns())
        + " of "
        + TextFormat.count(coverage.runs(), "run");
  }

  private long timeScale() {
    return Math.max(coverage.longestTimer(), coverage.longestLease());
  }

  private boolean faultsAreShorterThanTimers() {
    return !coverage.longestFaults().isEmpty()
        && Collections.max(coverage.longestFaults().values()) < timeScale();
  }

  private String longestTimerAndLease() {
    List<String> parts = new ArrayList<>();
    if (coverage.longestTimer() > 0) {
      parts.add("longest timer " + Durations.format(coverage.longestTimer()));
    }
    if (coverage.longestLease() > 0) {
      parts.add("longest lease " + Durations.format(coverage.longestLease()));
    }
    return String.join(", ", parts);
  }

  private String length(String lead, String kind) {
    Long nanos = coverage.longestFaults().get(kind);
    return nanos == null ? "" : lead + Durations.format(nanos);
  }

  private static String named(String noun, List<String> names) {
    return TextFormat.plural(names.size(), noun)
        + " "
        + Wording.list(names.stream().map(Wording::name).toList());
  }

  private static <V> String join(Map<String, V> items, BiFunction<String, V, String> words) {
    return new TreeMap<>(items)
        .entrySet().stream()
            .map(item -> words.apply(item.getKey(), item.getValue()))
            .collect(Collectors.joining(", "));
  }

  private static void put(Map<String, String> rows, String label, String text) {
    if (!text.isEmpty()) {
      rows.put(label, text);
    }
  }
}
