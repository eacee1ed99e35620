package dev.beforehand.checker.clocks;

import static java.util.Objects.requireNonNull;

import dev.beforehand.histories.History;
import dev.beforehand.histories.StampFields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a library's own code said of each pair of stamps, where a history records that. */
final class RecordedComparisons {
  static final char BEFORE = '<';
  static final char AFTER = '>';
  static final char CONCURRENT = '|';

  private static final Pattern ROW = Pattern.compile("[<=>|]*");

  private final Map<Integer, Integer> places = new HashMap<>();
  private final List<String> rows = new ArrayList<>();

  private RecordedComparisons(History history) {
    int[] events = IntStream.range(0, history.size()).filter(e -> isOn(history, e)).toArray();
    for (int event : events) {
      String row = String.valueOf(history.extra(event).get(StampFields.COMPARED));
      if (row.length() != events.length || !ROW.matcher(row).matches()) {
        throw history.badInput(
            event,
            "\"compared\" needs one of <, =, > and | for each of the %d events that have it"
                .formatted(events.length));
      }
      places.put(event, rows.size());
      rows.add(row);
    }
  }

  /** The comparisons, if each of these events has them. */
  static Optional<RecordedComparisons> of(History history, IntStream events) {
    return events.allMatch(event -> isOn(history, event))
        ? Optional.of(new RecordedComparisons(history))
        : Optional.empty();
  }

  private static boolean isOn(History history, int event) {
    return history.extra(event).containsKey(StampFields.COMPARED);
  }

  /** How the first event's stamp compares with the second's. */
  char compare(int a, int b) {
    return row(a).charAt(requireNonNull(places.get(b)));
  }

  /** How many stamps the event's comes after. */
  long rank(int event) {
    return row(event).chars().filter(order -> order == AFTER).count();
  }

  boolean callsAnyConcurrent() {
    return rows.stream().anyMatch(row -> row.indexOf(CONCURRENT) >= 0);
  }

  private String row(int event) {
    return rows.get(requireNonNull(places.get(event)));
  }
}
