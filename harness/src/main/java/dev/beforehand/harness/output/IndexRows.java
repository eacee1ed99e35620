package dev.beforehand.harness.output;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Finding;
import dev.beforehand.checker.Verdict;
import dev.beforehand.faults.FaultKind;
import dev.beforehand.harness.Outcome;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.index.IndexRow;
import dev.beforehand.reports.index.TestMethod;
import dev.beforehand.reports.story.Expectation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes the index's row of an outcome, and joins the rows of a search's shards. */
public final class IndexRows {
  private IndexRows() {}

  /**
   * The outcome as the index shows it.
   *
   * @param pages gives the page of a property, or null
   * @param whole a page about the test as a whole
   */
  public static IndexRow of(
      Outcome outcome, Function<String, @Nullable Path> pages, @Nullable Path whole) {
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    outcome
        .findings()
        .forEach(
            (property, finding) ->
                cells.put(
                    property,
                    new IndexRow.Cell(
                        finding.verdict(),
                        expectation(outcome, property),
                        finding.verdict() == Verdict.HOLDS
                                && finding.kind() != Finding.Kind.NEAR_MISS
                            ? ""
                            : finding.summary(),
                        name(pages.apply(property)))));
    Outcome.Conditions test = outcome.conditions();
    long tried =
        test.method() == TestMethod.EXHAUSTIVE
            ? outcome.stats().getOrDefault("states", 0L)
            : Math.max(1, outcome.coverage().runs());
    return new IndexRow(
        test.subject(), test.setup(), test.faults(), test.method(), tried, cells, name(whole));
  }

  static Expectation expectation(Outcome outcome, String property) {
    List<String> excuses = outcome.excuses().get(property);
    return excuses == null
        ? Expectation.UNSTATED
        : excuses.isEmpty() ? Expectation.PROMISED : Expectation.NOT_PROMISED;
  }

  /** The verdict on a row as a whole. */
  public static Verdict verdict(IndexRow row) {
    return row.cells().values().stream()
        .map(IndexRow.Cell::verdict)
        .reduce(Verdict::and)
        .orElse(Verdict.UNKNOWN);
  }

  /** The index page of a ledger's rows. */
  static String page(Collection<LedgerFile.Listing> listings) {
    Map<String, String> faults = new LinkedHashMap<>();
    faults.put(FaultKind.NONE, "No fault: reliable links that keep their order, with small delays");
    EnumSet.allOf(FaultKind.class).forEach(kind -> faults.put(kind.toString(), kind.description()));
    return HtmlReport.index(ofLedger(listings), faults);
  }

  /**
   * The rows of an index. Those that are shards of one search are made into one, which says if any
   * are missing, and those that share a label get their full ones.
   */
  static List<IndexRow> ofLedger(Collection<LedgerFile.Listing> listings) {
    Map<String, Integer> uses = new HashMap<>();
    listings.forEach(one -> uses.merge(one.row().label(), 1, Integer::sum));
    Map<Object, List<LedgerFile.Listing>> searches = new LinkedHashMap<>();
    for (LedgerFile.Listing one : listings) {
      LedgerFile.SavedRow row = one.row();
      int count = one.shard().count();
      Set<String> properties = new HashSet<>(row.cells().keySet());
      properties.remove(Checker.HANDLERS);
      Object key =
          count == 1
              ? new Object()
              : List.of(row.subject(), row.setup(), row.label(), properties, count);
      searches.computeIfAbsent(key, any -> new ArrayList<>()).add(one);
    }
    return searches.values().stream().map(shards -> join(shards, uses)).toList();
  }

  private static IndexRow join(List<LedgerFile.Listing> shards, Map<String, Integer> labelUses) {
    shards.sort(Comparator.comparingInt(one -> one.shard().index()));
    List<IndexRow> rows = shards.stream().map(one -> one.row().toRow(page -> page)).toList();
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    for (IndexRow row : rows) {
      row.cells()
          .forEach(
              (property, cell) ->
                  cells.merge(
                      property, cell, (a, b) -> b.verdict().compareTo(a.verdict()) > 0 ? b : a));
    }
    IndexRow first = rows.get(0);
    String full = shards.get(0).fullLabel();
    String label =
        full != null && labelUses.getOrDefault(first.label(), 0) > 1 ? full : first.label();
    int count = shards.get(0).shard().count();
    String part = rows.size() == count ? "" : " (%d of %d shards)".formatted(rows.size(), count);
    return new IndexRow(
        first.subject(),
        first.setup(),
        label + part,
        first.method(),
        rows.stream().mapToLong(IndexRow::runs).sum(),
        cells,
        first.page());
  }

  private static @Nullable String name(@Nullable Path file) {
    return file == null ? null : file.getFileName().toString();
  }
}
