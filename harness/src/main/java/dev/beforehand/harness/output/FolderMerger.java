package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.index.IndexRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Joins the output folders of a search that was split into shards, or any others, into one. */
public final class FolderMerger {
  // Where a page names the files beside it: in its links, and in the command that runs it again.
  private static final Pattern REFERENCE =
      Pattern.compile(" (?:href|download)=\"[\\w.-]+[\"#]|<pre class=\"command\"[^>]*>[^<]*<");
  private static final Pattern MENTION = Pattern.compile("(?<=[\\s\";])\\w[\\w-]*\\.\\w+");
  private static final Pattern OWN_FILE = Pattern.compile("([\\w-]+)(\\.\\w+)");

  /** The rows of the joined index, and its page or else why that could not be finished. */
  public record MergedIndex(List<IndexRow> rows, @Nullable Path index, @Nullable String failure) {}

  private final Path source;
  private final LedgerFile ledger;
  private final OutputFolder target;
  // The tests that are taken from this source.
  private final Set<String> owners = new HashSet<>();
  private final Map<String, String> newNames = new HashMap<>();
  private final Set<String> visited = new HashSet<>();

  private FolderMerger(Path source, OutputFolder target) {
    this.source = source;
    this.target = target;
    if (!Files.isRegularFile(source.resolve(LedgerFile.NAME))) {
      throw new InputException(
          source + " is no folder of Beforehand's reports: it has no " + LedgerFile.NAME);
    }
    try {
      this.ledger = LedgerFile.read(source);
    } catch (IOException e) {
      throw new InputException(source.resolve(LedgerFile.NAME).toString(), e);
    }
  }

  /** Copies the reports of the folders to {@code target}, and lists them all in its index. */
  public static MergedIndex merge(List<Path> folders, Path target) {
    OutputFolder out = OutputFolder.batched(target);
    List<FolderMerger> sources = folders.stream().map(one -> new FolderMerger(one, out)).toList();
    // Two folders may hold the same test. The worse outcome must not be lost.
    Map<String, FolderMerger> worst = new LinkedHashMap<>();
    for (FolderMerger source : sources) {
      for (String owner : source.ledger.rows().keySet()) {
        worst.merge(
            owner, source, (a, b) -> b.verdict(owner).compareTo(a.verdict(owner)) > 0 ? b : a);
      }
    }
    if (worst.isEmpty()) {
      throw new InputException("the folders list no results");
    }
    worst.forEach((owner, source) -> source.owners.add(owner));
    List<IndexRow> rows =
        IndexRows.ofLedger(
            worst.entrySet().stream().map(one -> one.getValue().listing(one.getKey())).toList());
    try {
      try {
        sources.forEach(source -> source.ledger.files().keySet().forEach(source::copy));
        worst.forEach((owner, source) -> source.list(owner));
      } finally {
        out.commit();
      }
    } catch (InputException e) {
      return new MergedIndex(rows, null, e.getMessage());
    }
    return new MergedIndex(rows, out.index(), null);
  }

  private LedgerFile.Listing listing(String owner) {
    return Objects.requireNonNull(ledger.rows().get(owner));
  }

  private Verdict verdict(String owner) {
    return IndexRows.verdict(listing(owner).row().toRow(page -> page));
  }

  private void list(String owner) {
    LedgerFile.Listing old = listing(owner);
    LedgerFile.Listing renamed =
        new LedgerFile.Listing(
            LedgerFile.SavedRow.of(old.row().toRow(newNames::get)), old.shard(), old.fullLabel());
    target.list(owner, renamed);
  }

  /** Copies a file of a test that is kept, after those that it names, and returns its new name. */
  private String copy(String name) {
    LedgerFile.WrittenFile written = ledger.files().get(name);
    Matcher parts = OWN_FILE.matcher(name);
    if (written == null || !parts.matches()) {
      return name;
    }
    if (written.owner().equals(OutputFolder.INDEX_OWNER)) {
      return target.index().getFileName().toString();
    }
    Path file = source.resolve(name);
    if (owners.contains(written.owner())
        && visited.add(name)
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      OutputFolder.Content content =
          name.endsWith(".html") ? relinked(file) : to -> Files.copy(file, to);
      Path copy = target.write(written.owner(), parts.group(1), parts.group(2), content);
      newNames.put(name, copy.getFileName().toString());
    }
    return newNames.getOrDefault(name, name);
  }

  private OutputFolder.Content relinked(Path page) {
    try {
      String text =
          REFERENCE
              .matcher(new String(Files.readAllBytes(page), UTF_8))
              .replaceAll(
                  reference ->
                      Matcher.quoteReplacement(
                          MENTION
                              .matcher(reference.group())
                              .replaceAll(name -> copy(name.group()))));
      return OutputFolder.Content.of(() -> text);
    } catch (IOException e) {
      throw new InputException(page.toString(), e);
    }
  }
}
