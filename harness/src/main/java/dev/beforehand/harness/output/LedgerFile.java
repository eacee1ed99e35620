package dev.beforehand.harness.output;

import dev.beforehand.checker.Verdict;
import dev.beforehand.reports.TestMethod;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.story.Expectation;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The content of an output folder's {@code beforehand-ledger.json}. These records and enums are the
 * format: their names are those of the JSON.
 *
 * @param beforehand the version of the format
 * @param files by name, the files that Beforehand wrote
 * @param rows by owner, the rows of the index
 */
@SuppressWarnings(
    "EnumOrdinal") // SavedFilesTest reads a released ledger, so a change of order fails there.
record LedgerFile(int beforehand, Map<String, WrittenFile> files, Map<String, Listing> rows) {
  // In the order of the constants that they stand for.
  enum SavedMethod {
    SEARCH,
    EXHAUSTIVE,
    HISTORY
  }

  enum SavedVerdict {
    HOLDS,
    UNKNOWN,
    VIOLATED
  }

  enum SavedExpectation {
    PROMISED,
    NOT_PROMISED,
    UNSTATED
  }

  /** The test that a file was written for, and the file's checksum. */
  record WrittenFile(String owner, long checksum) {}

  /** A row, and which part of its search it covers. */
  record Listing(SavedRow row, SavedShard shard) {}

  record SavedShard(int index, int count) {}

  record SavedCell(
      SavedVerdict verdict, SavedExpectation expectation, String text, @Nullable String page) {}

  record SavedRow(
      String subject,
      String setup,
      String label,
      SavedMethod method,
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
                          SavedVerdict.values()[cell.verdict().ordinal()],
                          SavedExpectation.values()[cell.expectation().ordinal()],
                          cell.text(),
                          cell.page())));
      return new SavedRow(
          row.subject(),
          row.setup(),
          row.label(),
          SavedMethod.values()[row.method().ordinal()],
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
                      Verdict.values()[cell.verdict.ordinal()],
                      Expectation.values()[cell.expectation.ordinal()],
                      cell.text,
                      rename.apply(cell.page))));
      return new IndexRow(
          subject,
          setup,
          label,
          TestMethod.values()[method.ordinal()],
          runs,
          all,
          rename.apply(page));
    }
  }
}
