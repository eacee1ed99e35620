package dev.beforehand.reports.index;

import dev.beforehand.reports.text.Wording;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * How the index shows a verdict, given how it was reached and whether it was expected. Only an
 * exhaustive search may claim that a property is proved. The gravest comes first.
 */
enum CellStatus {
  SURPRISE("‼ violated", "A surprise: the protocol promises this property under this fault."),
  VIOLATED("✕ violated", "This history breaks the property."),
  EXPECTED("✕ expected", "Violated, as foretold: the run breaks an assumption of the protocol."),
  UNKNOWN("? unknown", "Nothing was shown either way."),
  NONE_FOUND("○ holds", "Random runs found no violation. That is evidence, not proof."),
  PROVED("✓ proved", "Every interleaving within the stated bounds was tried."),
  HELD("✓ holds", "This one history keeps the property.");

  final String word;
  final String meaning;

  CellStatus(String word, String meaning) {
    this.word = word;
    this.meaning = meaning;
  }

  static CellStatus of(IndexRow row, IndexRow.Cell cell) {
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
            case REPLAY, HISTORY -> HELD;
          };
    };
  }

  /** Those that occur, the gravest first. */
  static List<CellStatus> in(List<IndexRow> rows) {
    return Stream.of(values()).filter(status -> status.countIn(rows) > 0).toList();
  }

  /** How many cells of the rows have this status. */
  long countIn(List<IndexRow> rows) {
    return rows.stream()
        .flatMap(row -> row.cells().values().stream().filter(cell -> of(row, cell) == this))
        .count();
  }

  String css() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The words that follow {@link #word} in a cell. */
  String detail(IndexRow row, IndexRow.Cell cell) {
    return switch (this) {
      case SURPRISE -> "a surprise";
      case VIOLATED -> "";
      case EXPECTED -> "violation";
      case UNKNOWN -> Wording.clip(cell.text(), 160);
      case NONE_FOUND ->
          "in "
              + IndexTable.amountTried(row)
              + (cell.text().isEmpty() ? "" : ", " + Wording.clip(cell.text(), 160));
      case PROVED -> "within bounds, " + IndexTable.amountTried(row);
      case HELD -> "in this history";
    };
  }
}
