package dev.beforehand.reports.index;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.text.TextTable;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the index for a terminal: its tables in aligned columns, and a legend of their words. */
public final class IndexText {
  private IndexText() {}

  public static String of(List<IndexRow> rows) {
    List<String> lines = new ArrayList<>();
    for (IndexTable table : IndexTable.of(rows)) {
      String setup = table.setup().isEmpty() ? "" : " (" + table.setup() + ")";
      lines.addAll(List.of(Wording.safe(table.subject() + setup), ""));
      List<String> headings = line(table.firstHeading(), table.properties().stream(), "tried");
      List<List<String>> body = table.rows().stream().map(row -> cells(table, row)).toList();
      lines.addAll(TextTable.withHeadings(headings, body));
      lines.add("");
      lines.addAll(remarks(table));
    }
    lines.addAll(TextTable.of(legend(rows)));
    lines.addAll(List.of("", IndexTable.summary(rows)));
    return String.join("\n", lines) + "\n";
  }

  private static List<String> cells(IndexTable table, IndexRow row) {
    Stream<String> verdicts =
        table.properties().stream()
            .map(row.cells()::get)
            .map(
                cell ->
                    cell == null
                        ? "-"
                        : word(CellStatus.of(row, cell)) + (isQualified(cell) ? " (*)" : ""));
    return line(row.label(), verdicts, IndexTable.amountTried(row));
  }

  private static List<String> line(String first, Stream<String> middle, String last) {
    return Stream.concat(Stream.concat(Stream.of(first), middle), Stream.of(last))
        .map(Wording::safe)
        .toList();
  }

  private static String word(CellStatus status) {
    return switch (status) {
      case SURPRISE -> "violated (!)";
      case VIOLATED, EXPECTED -> "violated";
      case UNKNOWN -> "unknown";
      case NONE_FOUND, HELD -> "holds";
      case PROVED -> "proved";
    };
  }

  /** Whether a property holds with a remark that its reader must not miss. */
  private static boolean isQualified(IndexRow.Cell cell) {
    return cell.verdict() == Verdict.HOLDS && !cell.text().isEmpty();
  }

  /**
   * The surprises, unknown verdicts and qualified ones of a table with their reasons, and then a
   * blank line.
   */
  private static List<String> remarks(IndexTable table) {
    List<String> lines = new ArrayList<>();
    for (IndexRow row : table.rows()) {
      for (var cell : row.cells().entrySet()) {
        CellStatus status = CellStatus.of(row, cell.getValue());
        if (status == CellStatus.SURPRISE
            || status == CellStatus.UNKNOWN
            || isQualified(cell.getValue())) {
          String which = row.label() + ", " + cell.getKey() + ": " + word(status);
          lines.add("  " + Wording.clause(which + ": " + cell.getValue().text()));
        }
      }
    }
    if (!lines.isEmpty()) {
      lines.add("");
    }
    return lines;
  }

  private static List<List<String>> legend(List<IndexRow> rows) {
    List<Long> runs =
        rows.stream()
            .filter(row -> CellStatus.NONE_FOUND.countIn(List.of(row)) > 0)
            .map(IndexRow::runs)
            .distinct()
            .toList();
    String tried = runs.size() == 1 ? TextFormat.count(runs.get(0), "run") : "the runs tried";
    Map<CellStatus, String> meanings = new LinkedHashMap<>();
    meanings.put(CellStatus.NONE_FOUND, "no violation in " + tried + ": evidence, not proof");
    meanings.put(CellStatus.PROVED, "no violation exists within the bounds");
    meanings.put(CellStatus.HELD, "no violation in that one history");
    meanings.put(CellStatus.EXPECTED, "as expected: the run breaks an assumption of the protocol");
    meanings.put(CellStatus.SURPRISE, "a surprise: the protocol promises this property");
    meanings.put(CellStatus.UNKNOWN, "nothing was shown either way");
    return meanings.keySet().stream()
        .filter(CellStatus.in(rows)::contains)
        .map(status -> List.of(word(status), meanings.get(status)))
        .toList();
  }
}
