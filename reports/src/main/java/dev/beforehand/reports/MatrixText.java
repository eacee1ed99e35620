package dev.beforehand.reports;

import dev.beforehand.checker.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The matrix as aligned text, with a legend of the words that it uses. */
final class MatrixText {
  private MatrixText() {}

  static String of(List<Row> rows) {
    List<String> lines = new ArrayList<>();
    for (Table table : Table.of(rows)) {
      lines.add(
          Text.safe(table.subject() + (table.setup().isEmpty() ? "" : " (" + table.setup() + ")")));
      lines.add("");
      lines.addAll(aligned(grid(table), table.rows().size()));
      lines.addAll(remarks(table));
      lines.add("");
    }
    lines.addAll(aligned(legend(rows), 0));
    lines.add("");
    lines.add(Table.summary(rows));
    return String.join("\n", lines) + "\n";
  }

  private static List<List<String>> grid(Table table) {
    List<List<String>> grid = new ArrayList<>();
    grid.add(line(table.corner(), table.properties().stream(), "tried"));
    for (Row row : table.rows()) {
      Stream<String> cells =
          table.properties().stream().map(name -> word(row, row.cells().get(name)));
      grid.add(line(row.label(), cells, Table.effort(row)));
    }
    return grid;
  }

  private static List<String> line(String first, Stream<String> middle, String last) {
    return Stream.concat(Stream.concat(Stream.of(first), middle), Stream.of(last))
        .map(Text::safe)
        .toList();
  }

  private static String word(Row row, Row.@Nullable Cell cell) {
    if (cell == null) {
      return "-";
    }
    return Standing.of(row, cell) == Standing.PROVED
        ? "proved"
        : cell.verdict() + (cell.surprises() ? " (!)" : "");
  }

  /** What needs attention is spelt out under its table. */
  private static List<String> remarks(Table table) {
    List<String> lines = new ArrayList<>();
    for (Row row : table.rows()) {
      row.cells()
          .forEach(
              (property, cell) -> {
                if (cell.surprises() || cell.verdict() == Verdict.UNKNOWN) {
                  lines.add(
                      "  "
                          + Words.clause(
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

  private static List<List<String>> legend(List<Row> rows) {
    List<List<String>> legend = new ArrayList<>();
    for (Row.Method method : Row.Method.values()) {
      List<Long> runs =
          rows.stream()
              .filter(row -> row.method() == method)
              .filter(row -> Table.count(List.of(row), c -> c.verdict() == Verdict.HOLDS) > 0)
              .map(Row::runs)
              .distinct()
              .toList();
      if (!runs.isEmpty()) {
        String tried = runs.size() == 1 ? Words.count(runs.get(0), "run") : "the runs tried";
        String meaning =
            switch (method) {
              case SEARCH -> "no violation in " + tried + ": evidence, not proof";
              case EXHAUSTIVE -> "no violation exists within the bounds";
              case HISTORY -> "no violation in that one history";
            };
        legend.add(List.of(method == Row.Method.EXHAUSTIVE ? "proved" : "holds", meaning));
      }
    }
    if (Table.count(rows, Table::isExpected) > 0) {
      legend.add(List.of("violated", "as expected: the run breaks an assumption of the protocol"));
    }
    if (Table.count(rows, Row.Cell::surprises) > 0) {
      legend.add(List.of("violated (!)", "a surprise: the protocol promises this property"));
    }
    if (Table.count(rows, cell -> cell.verdict() == Verdict.UNKNOWN) > 0) {
      legend.add(List.of("unknown", "nothing was shown either way"));
    }
    return legend;
  }

  /** The grid in columns, with a rule under its heading if it has {@code bodyRows} below one. */
  static List<String> aligned(List<List<String>> grid, int bodyRows) {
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
