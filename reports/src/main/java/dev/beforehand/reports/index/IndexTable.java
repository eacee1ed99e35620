package dev.beforehand.reports.index;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Property;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One table of the index: the rows that share a subject and a setup, with a column for each
 * property.
 */
record IndexTable(String subject, String setup, List<IndexRow> rows) {
  static List<IndexTable> of(List<IndexRow> rows) {
    Map<List<String>, IndexTable> tables = new LinkedHashMap<>();
    for (IndexRow row : rows) {
      IndexTable empty = new IndexTable(row.subject(), row.setup(), new ArrayList<>());
      tables.computeIfAbsent(List.of(row.subject(), row.setup()), any -> empty).rows.add(row);
    }
    return List.copyOf(tables.values());
  }

  /** The headings of the other columns. */
  List<String> properties() {
    return rows.stream().flatMap(row -> row.cells().keySet().stream()).distinct().toList();
  }

  /** The heading of the first column. */
  String firstHeading() {
    if (subject.equals(IndexRow.BENCHMARK)) {
      return "protocol";
    }
    return rows.get(0).method() == TestMethod.HISTORY ? "history" : "fault";
  }

  /** What a property asks for. */
  static String meaning(String property) {
    if (property.equals(Checker.HANDLERS)) {
      return "No handler throws or misuses the API";
    }
    return Checker.builtIn().stream()
        .filter(builtIn -> builtIn.name().equals(property))
        .map(Property::description)
        .findFirst()
        .orElse("A property of this test's own");
  }

  /** What the faults that a row names do, as far as they are known. */
  static String meaning(IndexRow row, Map<String, String> faults) {
    List<String> names =
        row.setup().isEmpty()
            ? List.of()
            : Stream.of(row.label().split("[, ]+", -1)).filter(faults::containsKey).toList();
    return names.stream()
        .map(name -> (names.size() > 1 ? name + ": " : "") + faults.get(name) + ".")
        .collect(Collectors.joining(" "));
  }

  /** How much was tried for a row. */
  static String amountTried(IndexRow row) {
    return switch (row.method()) {
      case SEARCH -> TextFormat.count(row.runs(), "run");
      case EXHAUSTIVE -> TextFormat.count(row.runs(), "state");
      case REPLAY, HISTORY -> "1 history";
    };
  }

  /** How the index's heading is coloured. */
  static String headerClass(List<IndexRow> rows) {
    return switch (CellStatus.in(rows).stream().findFirst().orElse(CellStatus.UNKNOWN)) {
      case SURPRISE, VIOLATED -> "bad";
      case EXPECTED -> "foretold";
      case UNKNOWN -> "";
      case NONE_FOUND, PROVED, HELD -> "good";
    };
  }

  /** What all the rows add up to, as a sentence. */
  static String summary(List<IndexRow> rows) {
    long surprises = CellStatus.SURPRISE.countIn(rows);
    long expected = CellStatus.EXPECTED.countIn(rows);
    long others = CellStatus.VIOLATED.countIn(rows);
    long unknown = CellStatus.UNKNOWN.countIn(rows);
    List<String> parts = new ArrayList<>();
    if (surprises > 0 || expected > 0) {
      parts.add(surprises == 0 ? "no surprise" : TextFormat.count(surprises, "surprise"));
    }
    if (expected > 0) {
      parts.add(TextFormat.count(expected, "expected violation"));
    }
    if (others > 0) {
      boolean recorded =
          rows.stream()
              .filter(row -> CellStatus.VIOLATED.countIn(List.of(row)) > 0)
              .allMatch(row -> row.method() == TestMethod.HISTORY);
      parts.add(
          recorded
              ? TextFormat.count(others, "violation") + " in recorded histories"
              : TextFormat.count(others, parts.isEmpty() ? "violation" : "other violation"));
    }
    if (parts.isEmpty()) {
      parts.add("no violation found");
    }
    if (unknown > 0) {
      parts.add(TextFormat.count(unknown, "unknown verdict"));
    }
    return Wording.capital(String.join(", ", parts)) + ".";
  }
}
