package dev.beforehand.reports;

import java.util.List;
import java.util.Locale;

/** What a cell of the index may claim. Only an exhaustive search may say that a property holds. */
enum Standing {
  SURPRISE("‼ violated", "A surprise: the protocol promises this property under this fault."),
  VIOLATED("✕ violated", "This history breaks the property."),
  EXPECTED("✕ expected", "Violated, as foretold: the run breaks an assumption of the protocol."),
  UNKNOWN("? unknown", "Nothing was shown either way."),
  NONE_FOUND("○ none", "Random runs found no violation. That is evidence, not proof."),
  PROVED("✓ proved", "Every interleaving within the stated bounds was tried."),
  HELD("✓ holds", "This one history keeps the property.");

  final String word;
  final String meaning;

  Standing(String word, String meaning) {
    this.word = word;
    this.meaning = meaning;
  }

  static Standing of(Row row, Row.Cell cell) {
    return switch (cell.verdict()) {
      case UNKNOWN -> UNKNOWN;
      case VIOLATED ->
          switch (cell.expectation()) {
            case PROMISED -> SURPRISE;
            case NOT_PROMISED -> EXPECTED;
            case UNSTATED -> VIOLATED;
          };
      case HOLDS ->
          switch (row.method()) {
            case SEARCH -> NONE_FOUND;
            case EXHAUSTIVE -> PROVED;
            case HISTORY -> HELD;
          };
    };
  }

  /** Those that occur, the gravest first. */
  static List<Standing> in(List<Row> rows) {
    return rows.stream()
        .flatMap(row -> row.cells().values().stream().map(cell -> of(row, cell)))
        .distinct()
        .sorted()
        .toList();
  }

  String css() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The words that follow {@link #word} in a cell. */
  String detail(Row row, Row.Cell cell) {
    return switch (this) {
      case SURPRISE -> "a surprise";
      case VIOLATED -> "";
      case EXPECTED -> "violation";
      case UNKNOWN -> Words.clip(cell.text(), 160);
      case NONE_FOUND -> "in " + Table.effort(row);
      case PROVED -> "within bounds, " + Table.effort(row);
      case HELD -> "in this history";
    };
  }
}
