package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.checker.Verdict;
import dev.beforehand.histories.InputException;
import dev.beforehand.reports.index.IndexRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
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
  private static final Pattern OWN_FILE =
      Pattern.compile("([\\w-]+?)(" + Pattern.quote(OutputFolder.UNSHRUNK) + "|\\.\\w+)");

  /** The rows of the joined index, and its page or else why that could not be finished. */
  public record MergedIndex(List<IndexRow> rows, @Nullable Path index, @Nullable String failure) {}

  private final Path source;
  private final LedgerFile ledger;
  private final OutputFolder target;
  // The owners that are taken from this source, with what the target calls them.
  private final Map<String, String> owners = new LinkedHashMap<>();
  // By owner, the sum of the checksums of its files but for pages, which a merge changes.
  private final Map<String, Long> contents = new HashMap<>();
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
    ledger
        .files()
        .forEach(
            (name, file) ->
                contents.merge(
                    file.owner(), name.endsWith(".html") ? 0 : file.checksum(), Long::sum));
  }

  /** Copies the reports of the folders to {@code target}, and lists them all in its index. */
  public static MergedIndex merge(List<Path> folders, Path target) {
    OutputFolder out = OutputFolder.batched(target);
    List<FolderMerger> sources = folders.stream().map(one -> new FolderMerger(one, out)).toList();
    choose(sources);
    List<IndexRow> rows =
        IndexRows.ofLedger(
            sources.stream()
                .flatMap(source -> source.owners.keySet().stream().map(source::listing))
                .toList());
    if (rows.isEmpty()) {
      throw new InputException("the folders list no results");
    }
    try {
      try {
        sources.forEach(source -> source.ledger.files().keySet().forEach(source::copy));
        sources.forEach(source -> source.owners.forEach(source::list));
      } finally {
        out.commit();
      }
    } catch (InputException e) {
      return new MergedIndex(rows, null, e.getMessage());
    }
    return new MergedIndex(rows, out.index(), null);
  }

  /**
   * Two folders may hold the same test. The worse outcome is taken, and both if they are as bad but
   * left different files, as two machines' histories of one path do. A shard counts only once.
   */
  private static void choose(List<FolderMerger> sources) {
    Map<String, List<FolderMerger>> holders = new LinkedHashMap<>();
    for (FolderMerger source : sources) {
      source
          .ledger
          .rows()
          .keySet()
          .forEach(owner -> holders.computeIfAbsent(owner, any -> new ArrayList<>()).add(source));
    }
    holders.forEach(
        (owner, all) -> {
          Verdict worst = Collections.max(all.stream().map(one -> one.verdict(owner)).toList());
          Set<Long> taken = new HashSet<>();
          for (FolderMerger source : all) {
            long content =
                source.listing(owner).shard().count() > 1
                    ? 0
                    : source.contents.getOrDefault(owner, 0L);
            if (source.verdict(owner) == worst && taken.add(content)) {
              source.owners.put(owner, taken.size() == 1 ? owner : owner + " " + content);
            }
          }
        });
  }

  private LedgerFile.Listing listing(String owner) {
    return Objects.requireNonNull(ledger.rows().get(owner));
  }

  private Verdict verdict(String owner) {
    return IndexRows.verdict(listing(owner).row().toRow(page -> page));
  }

  private void list(String owner, String newOwner) {
    LedgerFile.Listing old = listing(owner);
    LedgerFile.Listing renamed =
        new LedgerFile.Listing(
            LedgerFile.SavedRow.of(old.row().toRow(newNames::get)), old.shard(), old.fullLabel());
    target.list(newOwner, renamed);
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
    String owner = owners.get(written.owner());
    if (owner != null
        && visited.add(name)
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      OutputFolder.Content content =
          name.endsWith(".html") ? relinked(file) : to -> Files.copy(file, to);
      Path copy = target.write(owner, parts.group(1), parts.group(2), content);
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
