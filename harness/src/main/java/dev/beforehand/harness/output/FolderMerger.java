package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.beforehand.checker.Verdict;
import dev.beforehand.harness.Shard;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.index.IndexRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Joins the output folders of a search that was split into shards, or any others, into one. */
public final class FolderMerger {
  private static final String PAGE = ".html";
  private static final Pattern LINK = Pattern.compile("(?<= href=\")[\\w.-]+(?=\")");
  private static final Pattern OWN_FILE = Pattern.compile("([\\w-]+)(\\.\\w+)");

  /** The rows of the joined index, and its page. */
  public record MergedIndex(List<IndexRow> rows, Path index) {}

  private FolderMerger() {}

  /** Copies the reports of the folders to {@code target}, and lists them all in its index. */
  public static MergedIndex merge(List<Path> folders, Path target) {
    OutputFolder out = new OutputFolder(target);
    Map<String, LedgerFile.Listing> all = new LinkedHashMap<>();
    Path index = null;
    List<LedgerFile> ledgers =
        folders.stream().map(folder -> new OutputFolder(folder).ledger()).toList();
    for (int i = 0; i < folders.size(); i++) {
      LedgerFile ledger = ledgers.get(i);
      for (Map.Entry<String, LedgerFile.Listing> entry : ledger.rows().entrySet()) {
        String owner = entry.getKey();
        LedgerFile.Listing listed = entry.getValue();
        LedgerFile.Listing earlier = all.get(owner);
        // Two folders may hold the same search. The worse outcome must not be lost.
        if (earlier == null || verdict(listed).compareTo(verdict(earlier)) > 0) {
          IndexRow row = listed.row().toRow(copy(folders.get(i), ledger, owner, out)::get);
          all.put(owner, new LedgerFile.Listing(LedgerFile.SavedRow.of(row), listed.shard()));
          index = out.list(owner, row, new Shard(listed.shard().index(), listed.shard().count()));
        }
      }
    }
    if (index == null) {
      throw new InputException("the folders list no results");
    }
    return new MergedIndex(IndexRows.joinShards(all.values()), index);
  }

  private static Verdict verdict(LedgerFile.Listing listing) {
    return IndexRows.verdict(listing.row().toRow(page -> page));
  }

  /** Copies an owner's files, and returns their new names by their old ones. */
  private static Map<String, String> copy(
      Path from, LedgerFile ledger, String owner, OutputFolder out) {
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
}
