package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Checker;
import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.index.IndexRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Joins the output folders of a search that was split into shards, or any others, into one. */
public final class FolderMerger {
  private static final String PAGE = ".html";
  private static final Pattern LINK = Pattern.compile("(?<= href=\")[\\w.-]+(?=\")");
  private static final Pattern OWN_FILE = Pattern.compile("([\\w-]+)(\\.\\w+)");

  /** The rows of the joined index, and its page. */
  public record Merged(List<IndexRow> rows, Path index) {}

  private FolderMerger() {}

  /** Copies the reports of the folders to {@code target}, and lists them all in its index. */
  public static Merged merge(List<Path> folders, Path target) {
    OutputFolder out = new OutputFolder(target);
    Map<String, OutputFolder.Listed> all = new LinkedHashMap<>();
    Path index = null;
    List<OutputFolder.Ledger> ledgers =
        folders.stream().map(folder -> new OutputFolder(folder).ledger()).toList();
    for (int i = 0; i < folders.size(); i++) {
      OutputFolder.Ledger ledger = ledgers.get(i);
      for (Map.Entry<String, OutputFolder.Listed> entry : ledger.rows().entrySet()) {
        String owner = entry.getKey();
        OutputFolder.Listed listed = entry.getValue();
        OutputFolder.Listed twin = all.get(owner);
        // Two folders may hold the same search. The worse outcome must not be lost.
        if (twin == null || verdict(listed.row()).compareTo(verdict(twin.row())) > 0) {
          IndexRow row = renamed(listed.row(), copy(folders.get(i), ledger, owner, out));
          all.put(owner, new OutputFolder.Listed(row, listed.shard()));
          index = out.list(owner, row, listed.shard());
        }
      }
    }
    if (index == null) {
      throw new InputException("the folders list no results");
    }
    return new Merged(joinShards(all.values()), index);
  }

  /** The verdict on a row as a whole. */
  public static Verdict verdict(IndexRow row) {
    return row.cells().values().stream()
        .map(IndexRow.Cell::verdict)
        .reduce(Verdict::and)
        .orElse(Verdict.UNKNOWN);
  }

  /** Copies an owner's files, and returns their new names by their old ones. */
  private static Map<String, String> copy(
      Path from, OutputFolder.Ledger ledger, String owner, OutputFolder out) {
    Map<String, String> names = new HashMap<>();
    // Pages come last, since they link to the other files by their new names.
    ledger.files().keySet().stream()
        .filter(name -> requireNonNull(ledger.files().get(name)).owner().equals(owner))
        .sorted(Comparator.comparing(name -> name.endsWith(PAGE)))
        .forEach(
            name -> {
              Matcher parts = OWN_FILE.matcher(name);
              if (parts.matches()
                  && Files.isRegularFile(from.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                // Read first: the target may be this very folder.
                byte[] old = read(from.resolve(name));
                byte[] bytes = name.endsWith(PAGE) ? relinked(old, names) : old;
                Path copy = out.write(owner, parts.group(1), parts.group(2), to -> to.write(bytes));
                names.put(name, copy.getFileName().toString());
              }
            });
    return names;
  }

  private static byte[] relinked(byte[] page, Map<String, String> names) {
    return LINK.matcher(new String(page, UTF_8))
        .replaceAll(link -> names.getOrDefault(link.group(), link.group()))
        .getBytes(UTF_8);
  }

  private static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  private static IndexRow renamed(IndexRow row, Map<String, String> names) {
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>(row.cells());
    cells.replaceAll(
        (property, cell) ->
            new IndexRow.Cell(
                cell.verdict(), cell.expectation(), cell.text(), names.get(cell.page())));
    return new IndexRow(
        row.subject(),
        row.setup(),
        row.label(),
        row.method(),
        row.runs(),
        cells,
        names.get(row.page()));
  }

  /** The rows, with those that are shards of one search made into one that names any that lack. */
  static List<IndexRow> joinShards(Collection<OutputFolder.Listed> listed) {
    Map<Object, List<OutputFolder.Listed>> searches = new LinkedHashMap<>();
    for (OutputFolder.Listed one : listed) {
      IndexRow row = one.row();
      int count = one.shard().count();
      Set<String> properties = new HashSet<>(row.cells().keySet());
      properties.remove(Checker.HANDLERS);
      Object key =
          count == 1
              ? new Object()
              : List.of(row.subject(), row.setup(), row.label(), properties, count);
      searches.computeIfAbsent(key, any -> new ArrayList<>()).add(one);
    }
    return searches.values().stream().map(FolderMerger::join).toList();
  }

  private static IndexRow join(List<OutputFolder.Listed> shards) {
    shards.sort(Comparator.comparingInt(one -> one.shard().index()));
    Map<String, IndexRow.Cell> cells = new LinkedHashMap<>();
    long runs = 0;
    for (OutputFolder.Listed one : shards) {
      runs += one.row().runs();
      one.row()
          .cells()
          .forEach(
              (property, cell) ->
                  cells.merge(
                      property, cell, (a, b) -> b.verdict().compareTo(a.verdict()) > 0 ? b : a));
    }
    IndexRow first = shards.get(0).row();
    int count = shards.get(0).shard().count();
    String part =
        shards.size() == count ? "" : " (%d of %d shards)".formatted(shards.size(), count);
    return new IndexRow(
        first.subject(),
        first.setup(),
        first.label() + part,
        first.method(),
        runs,
        cells,
        first.page());
  }
}
