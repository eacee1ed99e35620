package dev.beforehand.checker.services;

import dev.beforehand.checker.Finding;
import dev.beforehand.histories.Event;
import dev.beforehand.histories.EventType;
import dev.beforehand.histories.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events of one leader election, in the order of their times. */
record ElectionLog(History history, List<Integer> events) {
  private static final Set<String> NAMES =
      Set.of(Event.STAND, Event.ELECTED, Event.STEP_DOWN, Event.WITHDRAW);

  /** Whether somebody both stands and is elected in the history. */
  static boolean hasElection(History history) {
    return Stream.of(Event.STAND, Event.ELECTED)
        .allMatch(
            f ->
                IntStream.range(0, history.size())
                    .anyMatch(event -> isOwn(history, event) && f.equals(history.f(event))));
  }

  /** A finding for a history that the properties of elections cannot judge, if it is one. */
  static Optional<Finding> whyUnjudged(History history) {
    if (IntStream.range(0, history.size()).noneMatch(event -> isOwn(history, event))) {
      return Optional.of(Finding.untested("the history has no election"));
    }
    return IntStream.range(0, history.size())
            .filter(event -> isOwn(history, event) || history.type(event).isCrashOrRestart())
            .anyMatch(event -> history.time(event) == History.ABSENT)
        ? Optional.of(
            Finding.unknown("leaders are compared in real time: add \"time\" to every event"))
        : Optional.empty();
  }

  /** One log for each key. A crash is in them all. */
  static List<ElectionLog> of(History history) {
    Map<@Nullable String, List<Integer>> byKey = new LinkedHashMap<>();
    List<Integer> crashes = new ArrayList<>();
    for (int event = 0; event < history.size(); event++) {
      if (isOwn(history, event)) {
        byKey.computeIfAbsent(history.key(event), any -> new ArrayList<>()).add(event);
      } else if (history.type(event).isCrashOrRestart()) {
        crashes.add(event);
      }
    }
    Comparator<Integer> inOrder =
        Comparator.<Integer>comparingLong(history::time).thenComparingInt(event -> event);
    return byKey.values().stream()
        .map(
            own ->
                new ElectionLog(
                    history,
                    Stream.concat(own.stream(), crashes.stream()).sorted(inOrder).toList()))
        .toList();
  }

  private static boolean isOwn(History history, int event) {
    return history.type(event) == EventType.LOCAL
        && NAMES.contains(String.valueOf(history.f(event)));
  }

  boolean is(int event, String f) {
    return history.type(event) == EventType.LOCAL && f.equals(history.f(event));
  }

  /** A time in which one process leads. Its end is {@link History#NONE} if it lasts to the last. */
  record Term(int elected, int end) {}

  /** The terms, in the order in which they begin. */
  List<Term> terms() {
    List<Term> terms = new ArrayList<>();
    Map<Integer, Integer> open = new HashMap<>();
    for (int event : events) {
      if (is(event, Event.ELECTED)) {
        if (open.putIfAbsent(history.process(event), terms.size()) == null) {
          terms.add(new Term(event, History.NONE));
        }
      } else if (!is(event, Event.STAND)) {
        Integer place = open.remove(history.process(event));
        if (place != null) {
          terms.set(place, new Term(terms.get(place).elected, event));
        }
      }
    }
    return terms;
  }
}
