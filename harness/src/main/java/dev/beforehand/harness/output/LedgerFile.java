package dev.beforehand.harness.output;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Expectation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The content of an output folder's {@code beforehand-ledger.json}. These records are the format:
 * their names are those of the JSON.
 *
 * @param beforehand the version of the format
 * @param files by name, the files that Beforehand wrote
 * @param rows by owner, the rows of the index
 */
record LedgerFile(int beforehand, Map<String, WrittenFile> files, Map<String, Listing> rows) {
  private static final Map<String, TestMethod> METHODS =
      Map.of(
          "SEARCH",
          TestMethod.SEARCH,
          "EXHAUSTIVE",
          TestMethod.EXHAUSTIVE,
          "HISTORY",
          TestMethod.HISTORY);
  private static final Map<String, Verdict> VERDICTS =
      Map.of("HOLDS", Verdict.HOLDS, "UNKNOWN", Verdict.UNKNOWN, "VIOLATED", Verdict.VIOLATED);
  private static final Map<String, Expectation> EXPECTATIONS =
      Map.of(
          "PROMISED",
          Expectation.PROMISED,
          "NOT_PROMISED",
          Expectation.NOT_PROMISED,
          "UNSTATED",
          Expectation.UNSTATED);

  /** The test that a file was written for, and the file's checksum. */
  record WrittenFile(String owner, long checksum) {}

  /** A row, and which part of its search it covers. */
  record Listing(SavedRow row, SavedShard shard) {}

  record SavedShard(int index, int count) {}

  record SavedCell(String verdict, String expectation, String text, @Nullable String page) {}

  record SavedRow(
      String subject,
      String setup,
      String label,
      String method,
      long runs,
      Map<String, SavedCell> cells,
      @Nullable String page) {

    static SavedRow of(IndexRow row) {
      Map<String, SavedCell> cells = new LinkedHashMap<>();
      row.cells()
          .forEach(
              (property, cell) ->
                  cells.put(
                      property,
                      new SavedCell(
                          SavedNames.nameOf(VERDICTS, cell.verdict()),
                          SavedNames.nameOf(EXPECTATIONS, cell.expectation()),
                          cell.text(),
                          cell.page())));
      return new SavedRow(
          row.subject(),
          row.setup(),
          row.label(),
          SavedNames.nameOf(METHODS, row.method()),
          row.runs(),
          cells,
          row.page());
    }

    /** The row, with each page's name, which may be null, changed as given. */
    IndexRow toRow(Function<@Nullable String, @Nullable String> rename) {
      Map<String, IndexRow.Cell> all = new LinkedHashMap<>();
      cells.forEach(
          (property, cell) ->
              all.put(
                  property,
                  new IndexRow.Cell(
                      read(VERDICTS, cell.verdict),
                      read(EXPECTATIONS, cell.expectation),
                      cell.text,
                      rename.apply(cell.page))));
      return new IndexRow(
          subject, setup, label, read(METHODS, method), runs, all, rename.apply(page));
    }
  }

  private static <T> T read(Map<String, T> values, String name) {
    return Optional.ofNullable(SavedNames.lookUp(values, name))
        .orElseThrow(
            () -> new InputException(OutputFolder.LEDGER + " has the unknown word " + name));
  }
}
