package dev.beforehand.harness.output;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.Expectation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
          "REPLAY",
          TestMethod.REPLAY,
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

  /**
   * A row, and which part of its search it covers.
   *
   * @param fullLabel what to call the row if another has its label, such as a file's whole path
   */
  record Listing(SavedRow row, SavedShard shard, @Nullable String fullLabel) {}

  record SavedShard(int index, int count) {}

  /** Stands between an owner and the number of each of its rows but the first. */
  static final String FURTHER_ROW = " row ";

  static final String NAME = "beforehand-ledger.json";

  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  /** The ledger of this folder, which is empty if there is none. */
  static LedgerFile read(Path folder) throws IOException {
    Path file = folder.resolve(NAME);
    boolean regular = Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
    if (regular ? Files.size(file) == 0 : !Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return empty();
    }
    LedgerFile ledger;
    try {
      ledger = regular ? JSON.readValue(Files.readAllBytes(file), LedgerFile.class) : null;
    } catch (JsonProcessingException e) {
      ledger = null;
    }
    if (ledger == null || !ledger.isWhole()) {
      throw new InputException(
          file + " is damaged or not Beforehand's; remove it or use another folder");
    }
    return ledger;
  }

  static LedgerFile empty() {
    return new LedgerFile(1, new TreeMap<>(), new LinkedHashMap<>());
  }

  /** Puts a row in place of its owner's earlier ones. */
  void putRow(String owner, Listing listing) {
    // Older ledgers name the owners of histories and benchmarks in these ways.
    SavedRow row = listing.row();
    rows.remove("history " + row.label());
    rows.remove(row.setup().replaceFirst("^runtime ", "bench "));
    if (rows.put(owner, listing) != null) {
      rows.keySet().removeIf(key -> key.startsWith(owner + FURTHER_ROW));
    }
  }

  void write(Path folder) throws IOException {
    AtomicFiles.write(folder.resolve(NAME), out -> out.write(JSON.writeValueAsBytes(this)));
  }

  /** Jackson leaves a missing field null, whatever its declaration says. */
  private boolean isWhole() {
    return beforehand == 1
        && files != null
        && rows != null
        && files.values().stream().allMatch(file -> file != null && file.owner() != null)
        && rows.values().stream()
            .allMatch(
                one ->
                    one != null
                        && one.shard() != null
                        && one.row() != null
                        && one.row().cells() != null);
  }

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
                      constant(VERDICTS, cell.verdict),
                      constant(EXPECTATIONS, cell.expectation),
                      cell.text,
                      rename.apply(cell.page))));
      // Older ledgers call a replay a history, and only its setup tells the two apart.
      TestMethod saved = constant(METHODS, method);
      TestMethod how = saved == TestMethod.HISTORY && !setup.isEmpty() ? TestMethod.REPLAY : saved;
      return new IndexRow(subject, setup, label, how, runs, all, rename.apply(page));
    }
  }

  private static <T> T constant(Map<String, T> values, String name) {
    return Optional.ofNullable(SavedNames.lookUp(values, name))
        .orElseThrow(() -> new InputException(NAME + " has the unknown word " + name));
  }
}
