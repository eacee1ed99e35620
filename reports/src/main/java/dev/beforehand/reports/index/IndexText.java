package dev.beforehand.reports.index;

import dev.beforehand.checker.Verdict;
import dev.beforehand.reports.TextReport;
import dev.beforehand.reports.text.Wording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The matrix as aligned text, with a legend of the words that it uses. */
public final class IndexText {
  private IndexText() {}

  public static String of(List<IndexRow> rows) {
    List<String> lines = new ArrayList<>();
    for (IndexTable table : IndexTable.of(rows)) {
      lines.add(
          TextReport.safe(
              table.subject() + (table.setup().isEmpty() ? "" : " (" + table.setup() + ")")));
      lines.add("");
      lines.addAll(aligned(grid(table), table.rows().size()));
      lines.addAll(remarks(table));
      lines.add("");
    }
    lines.addAll(aligned(legend(rows), 0));
    lines.add("");
    lines.add(IndexTable.summary(rows));
    return String.join("\n", lines) + "\n";
  }

  private static List<List<String>> grid(IndexTable table) {
    List<List<String>> grid = new ArrayList<>();
    grid.add(line(table.firstHeading(), table.properties().stream(), "tried"));
    for (IndexRow row : table.rows()) {
      Stream<String> cells =
          table.properties().stream().map(name -> word(row, row.cells().get(name)));
      grid.add(line(row.label(), cells, IndexTable.amountTried(row)));
    }
    return grid;
  }

  private static List<String> line(String first, Stream<String> middle, String last) {
    return Stream.concat(Stream.concat(Stream.of(first), middle), Stream.of(last))
        .map(TextReport::safe)
        .toList();
  }

  private static String word(IndexRow row, IndexRow.@Nullable Cell cell) {
    if (cell == null) {
      return "-";
    }
    return CellStatus.of(row, cell) == CellStatus.PROVED
        ? "proved"
        : cell.verdict() + (cell.surprises() ? " (!)" : "");
  }

  /** What needs attention is spelt out under its table. */
  private static List<String> remarks(IndexTable table) {
    List<String> lines = new ArrayList<>();
    for (IndexRow row : table.rows()) {
      row.cells()
          .forEach(
              (property, cell) -> {
                if (cell.surprises() || cell.verdict() == Verdict.UNKNOWN) {
                  lines.add(
                      "  "
                          + Wording.clause(
                              "%s, %s: %s: %s"
                                  .formatted(row.label(), property, word(row, cell), cell.text())));
                }
              });
    }
    if (!lines.isEmpty()) {
      lines.add(0, "");
    }
    return lines;
  }

  private static List<List<String>> legend(List<IndexRow> rows) {
    List<List<String>> legend = new ArrayList<>();
    for (IndexRow.Method method : IndexRow.Method.values()) {
      List<Long> runs =
          rows.stream()
              .filter(row -> row.method() == method)
              .filter(row -> IndexTable.count(List.of(row), c -> c.verdict() == Verdict.HOLDS) > 0)
              .map(IndexRow::runs)
              .distinct()
              .toList();
      if (!runs.isEmpty()) {
        String tried = runs.size() == 1 ? Wording.count(runs.get(0), "run") : "the runs tried";
        String meaning =
            switch (method) {
              case SEARCH -> "no violation in " + tried + ": evidence, not proof";
              case EXHAUSTIVE -> "no violation exists within the bounds";
              case HISTORY -> "no violation in that one history";
            };
        legend.add(List.of(method == IndexRow.Method.EXHAUSTIVE ? "proved" : "holds", meaning));
      }
    }
    if (IndexTable.count(rows, IndexTable::isExpected) > 0) {
      legend.add(List.of("violated", "as expected: the run breaks an assumption of the protocol"));
    }
    if (IndexTable.count(rows, IndexRow.Cell::surprises) > 0) {
      legend.add(List.of("violated (!)", "a surprise: the protocol promises this property"));
    }
    if (IndexTable.count(rows, cell -> cell.verdict() == Verdict.UNKNOWN) > 0) {
      legend.add(List.of("unknown", "nothing was shown either way"));
    }
    return legend;
  }

  /** The grid in columns, with a rule under its heading if it has {@code bodyRows} below one. */
  public static List<String> aligned(List<List<String>> grid, int bodyRows) {
    if (grid.isEmpty()) {
      return List.of();
    }
    int[] widths = new int[grid.get(0).size()];
    Arrays.setAll(widths, i -> grid.stream().mapToInt(row -> columns(row.get(i))).max().orElse(0));
    List<List<String>> ruled = new ArrayList<>(grid);
    if (bodyRows > 0) {
      ruled.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : ruled) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append("  ").append(row.get(i)).append(" ".repeat(widths[i] - columns(row.get(i))));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  /** Terminals give two columns to East Asian characters and to emoji. */
  private static int columns(String text) {
    return text.codePoints().map(c -> c >= 0x2e80 && (c < 0xff61 || c >= 0x1f300) ? 2 : 1).sum();
  }
}
