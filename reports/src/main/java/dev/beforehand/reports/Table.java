package dev.beforehand.reports;

import dev.beforehand.checker.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The rows that share a subject and a setup, as property against fault. */
record Table(String subject, String setup, List<String> properties, List<Row> rows) {

  static List<Table> of(List<Row> rows) {
    Map<List<String>, List<Row>> groups = new LinkedHashMap<>();
    for (Row row : rows) {
      groups
          .computeIfAbsent(List.of(row.subject(), row.setup()), any -> new ArrayList<>())
          .add(row);
    }
    return groups.values().stream().map(Table::ofGroup).toList();
  }

  private static Table ofGroup(List<Row> rows) {
    List<String> properties =
        rows.stream().flatMap(row -> row.cells().keySet().stream()).distinct().toList();
    return new Table(rows.get(0).subject(), rows.get(0).setup(), properties, rows);
  }

  /** The heading of the first column. */
  String corner() {
    // Only a recorded history comes with no setup.
    return setup.isEmpty() ? "history" : "fault";
  }

  /** How much was tried for a row. */
  static String effort(Row row) {
    return switch (row.method()) {
      case SEARCH -> Words.count(row.runs(), "run");
      case EXHAUSTIVE -> Words.count(row.runs(), "state");
      case HISTORY -> "1 history";
    };
  }

  static long count(List<Row> rows, Predicate<Row.Cell> test) {
    return rows.stream().flatMap(row -> row.cells().values().stream()).filter(test).count();
  }

  static boolean isExpected(Row.Cell cell) {
    return cell.verdict() == Verdict.VIOLATED && cell.expectation() == Expectation.NOT_PROMISED;
  }

  /** How the index's heading is coloured. */
  static String tone(List<Row> rows) {
    return switch (Standing.in(rows).stream().findFirst().orElse(Standing.UNKNOWN)) {
      case SURPRISE, VIOLATED -> "bad";
      case EXPECTED -> "foretold";
      case UNKNOWN -> "";
      case NONE_FOUND, PROVED, HELD -> "good";
    };
  }

  /** What all the rows add up to, as a sentence. */
  static String summary(List<Row> rows) {
    long surprises = count(rows, Row.Cell::surprises);
    long expected = count(rows, Table::isExpected);
    long others = count(rows, cell -> cell.verdict() == Verdict.VIOLATED) - surprises - expected;
    long unknown = count(rows, cell -> cell.verdict() == Verdict.UNKNOWN);
    List<String> parts = new ArrayList<>();
    if (surprises > 0 || expected > 0) {
      parts.add(surprises == 0 ? "no surprise" : Words.count(surprises, "surprise"));
    }
    if (expected > 0) {
      parts.add(Words.count(expected, "expected violation"));
    }
    if (others > 0) {
      parts.add(Words.count(others, "violation") + " in recorded histories");
    }
    if (parts.isEmpty()) {
      parts.add("no violation found");
    }
    if (unknown > 0) {
      parts.add(Words.count(unknown, "unknown verdict"));
    }
    return Words.capital(String.join(", ", parts)) + ".";
  }
}
