package dev.beforehand.reports.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Lays out rows of text in aligned columns, for a terminal. */
public final class TextTable {
  private TextTable() {}

  /** The headings, a rule under them, and the rows. */
  public static List<String> withHeadings(List<String> headings, List<List<String>> rows) {
    List<List<String>> all = new ArrayList<>(rows);
    all.add(0, headings);
    all.add(
        1, IntStream.range(0, headings.size()).mapToObj(i -> "-".repeat(widest(all, i))).toList());
    return of(all);
  }

  /** One indented line for each row. All rows have the same number of cells. */
  public static List<String> of(List<List<String>> rows) {
    int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
    Arrays.setAll(widths, i -> widest(rows, i));
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append("  ").append(row.get(i)).append(" ".repeat(widths[i] - width(row.get(i))));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }

  private static int widest(List<List<String>> rows, int column) {
    return rows.stream().mapToInt(row -> width(row.get(column))).max().orElse(0);
  }

  /** Terminals give two columns to East Asian characters and to emoji. */
  private static int width(String text) {
    return text.codePoints().map(c -> c >= 0x2e80 && (c < 0xff61 || c >= 0x1f300) ? 2 : 1).sum();
  }
}
