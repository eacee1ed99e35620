package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A folder of reports with its index. A ledger in the folder lists the index's rows and the
 * checksum of each file that Beforehand wrote, so a file that anyone else wrote or changed is never
 * touched. Threads and processes may share a folder, each with an instance of its own.
 */
public final class OutputFolder {
  static final String INDEX_OWNER = "index";

  /** How the name of a history ends that is saved beside its shrunk form. */
  static final String UNSHRUNK = "-unshrunk.jsonl";

  // How the names of one report's files may end.
  private static final List<String> OF_A_REPORT =
      List.of(".jsonl", UNSHRUNK, ".json", ".svg", ".csv", ".html");
  private static final String LOCK = ".beforehand.lock";
  private static final int MAX_STEM = 80;
  // A batch works this many times as long as its last commit took before it commits again.
  private static final int WORK_PER_COMMIT = 20;
  // A file lock keeps out other processes, but throws within one JVM.
  private static final Object IN_THIS_JVM = new Object();

  /** Writes one file's bytes. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;

    /** Text that is made only if it is written. */
    static Content of(Supplier<String> text) {
      return out -> out.write(text.get().getBytes(UTF_8));
    }
  }

  private interface FolderAction<T> {
    T run() throws IOException;
  }

  private final Path folder;
  private final boolean batched;
  private final Map<String, Integer> nextNumbers = new HashMap<>();
  private final Map<String, Set<String>> namesByOwner = new HashMap<>();
  // By owner and stem, how the names of the files that this instance wrote begin.
  private final Map<List<String>, String> bases = new HashMap<>();
  // The ledger's files as last read, with those written since.
  private final Map<String, LedgerFile.WrittenFile> files = new HashMap<>();
  private LedgerFile uncommitted = LedgerFile.empty();
  private @Nullable Path index;
  private long nextCommit = System.nanoTime();

  /** A folder whose ledger and index are brought up to date with each change. */
  public OutputFolder(Path folder) {
    this(folder, false);
  }

  private OutputFolder(Path folder, boolean batched) {
    this.folder = folder;
    this.batched = batched;
  }

  /**
   * A folder for many reports. Its ledger and index, which grow with each, are rewritten only now
   * and then, and the caller ends with {@link #commit}.
   */
  public static OutputFolder batched(Path folder) {
    return new OutputFolder(folder, true);
  }

  /**
   * Checks a folder, if there is one, before work is spent on reports for it.
   *
   * @throws InputException if reports cannot be written there
   */
  public static void requireUsable(@Nullable Path folder) {
    if (folder == null) {
      return;
    }
    try {
      AtomicFiles.requireWritable(FileNames.requireDecoded(folder));
      LedgerFile.read(folder);
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    }
  }

  /**
   * Writes a file, named after {@code stem} as far as that is safe. It replaces the file that the
   * same {@code owner} wrote there before; any other keeps its name, and this one gets a number.
   * The files of one owner and stem get the same.
   */
  public Path write(String owner, String stem, String extension, Content content) {
    index();
    return attempt(
        () ->
            AtomicFiles.withDraft(folder, content, draft -> adopt(owner, stem, extension, draft)));
  }

  /** Like {@link #write}, by renaming a file that is in the folder already. */
  public Path adopt(String owner, String stem, String extension, Path draft) {
    index();
    long checksum = attempt(() -> checksum(draft));
    Path file =
        locked(
            () ->
                Files.move(draft, nameFor(owner, stem, extension), StandardCopyOption.ATOMIC_MOVE));
    LedgerFile.WrittenFile written = new LedgerFile.WrittenFile(owner, checksum);
    uncommitted.files().put(file.getFileName().toString(), written);
    remember(file.getFileName().toString(), written);
    commitIfDue();
    return file;
  }

  Path path() {
    return folder;
  }

  /** The index page, which may not be written yet. */
  Path index() {
    Path known = index;
    return known != null ? known : locked(() -> load(LedgerFile.read(folder)));
  }

  /** Puts a row in the index, in place of the owner's earlier one, and returns the index page. */
  Path list(String owner, LedgerFile.Listing listing) {
    uncommitted.rows().put(owner, listing);
    if (Files.exists(index())) {
      commitIfDue();
    } else {
      commit();
    }
    return index();
  }

  /** Adds the changes so far to the ledger, which others may have changed too, and to the index. */
  public void commit() {
    if (uncommitted.files().isEmpty() && uncommitted.rows().isEmpty()) {
      return;
    }
    long start = System.nanoTime();
    try {
      locked(this::writeLedgerAndIndex);
      uncommitted = LedgerFile.empty();
    } finally {
      long end = System.nanoTime();
      nextCommit = end + WORK_PER_COMMIT * (end - start);
    }
  }

  private void commitIfDue() {
    if (!batched || System.nanoTime() - nextCommit >= 0) {
      commit();
    }
  }

  private Path writeLedgerAndIndex() throws IOException {
    LedgerFile ledger = LedgerFile.read(folder);
    ledger.files().putAll(uncommitted.files());
    uncommitted.rows().forEach(ledger::putRow);
    Path page = load(ledger);
    if (uncommitted.rows().isEmpty()) {
      ledger.write(folder);
      return page;
    }
    // Both are written before either is renamed, so that a full disk leaves the old pair.
    return AtomicFiles.withDraft(
        folder,
        Content.of(() -> IndexRows.page(ledger.rows().values())),
        draft -> {
          ledger
              .files()
              .put(
                  page.getFileName().toString(),
                  new LedgerFile.WrittenFile(INDEX_OWNER, checksum(draft)));
          ledger.write(folder);
          return Files.move(draft, page, StandardCopyOption.ATOMIC_MOVE);
        });
  }

  /** Takes in what the ledger says, and returns where the index goes. */
  private Path load(LedgerFile ledger) throws IOException {
    files.clear();
    namesByOwner.clear();
    nextNumbers.clear();
    ledger.files().forEach(this::remember);
    index = folder.resolve(baseFor(INDEX_OWNER, "index", List.of(".html")) + ".html");
    return index;
  }

  private void remember(String name, LedgerFile.WrittenFile written) {
    files.put(name, written);
    namesByOwner.computeIfAbsent(written.owner(), any -> new TreeSet<>()).add(name);
  }

  /**
   * The first file of a report takes a name for all of them. It is renamed under the folder's lock,
   * so the next writer sees that the name is taken.
   */
  private Path nameFor(String owner, String stem, String extension) throws IOException {
    String base = bases.get(List.of(owner, stem));
    if (base == null || !isFreeFor(owner, base, List.of(extension))) {
      base =
          baseFor(
              owner,
              safeStem(stem),
              OF_A_REPORT.contains(extension) ? OF_A_REPORT : List.of(extension));
      bases.put(List.of(owner, stem), base);
    }
    return folder.resolve(base + extension);
  }

  /** The stem with the number that the owner had for it, or else with one that is free. */
  private String baseFor(String owner, String stem, List<String> extensions) throws IOException {
    Pattern numbered = Pattern.compile("(" + stem + "(?:-\\d+)?)(.*)");
    for (String name : namesByOwner.getOrDefault(owner, Set.of())) {
      Matcher parts = numbered.matcher(name);
      if (parts.matches()
          && extensions.contains(parts.group(2))
          && isFreeFor(owner, parts.group(1), extensions)) {
        return parts.group(1);
      }
    }
    while (true) {
      int number = nextNumbers.merge(stem + extensions, 1, Integer::sum);
      String base = stem + (number == 1 ? "" : "-" + number);
      if (isFreeFor(owner, base, extensions)) {
        return base;
      }
    }
  }

  /** Whether each of these names is unused, or is that of the owner's file, which nobody edited. */
  private boolean isFreeFor(String owner, String base, List<String> extensions) throws IOException {
    for (String extension : extensions) {
      Path file = folder.resolve(base + extension);
      LedgerFile.WrittenFile written = files.get(base + extension);
      // A row may still link to a name in the ledger whose file was deleted.
      if (written != null && !written.owner().equals(owner)) {
        return false;
      }
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
          && !(written != null
              && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
              && written.checksum() == checksum(file))) {
        return false;
      }
    }
    return true;
  }

  /** Only what every file system, URL and shell takes as it is. */
  static String safeStem(String stem) {
    String safe = stem.replaceAll("[^A-Za-z0-9_]+", "-");
    safe = TextFormat.clip(safe, MAX_STEM).replaceAll("[.-]+", "-").replaceAll("^-|-$", "");
    return safe.isEmpty() ? "report" : safe;
  }

  private static long checksum(Path file) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }

  @SuppressWarnings("try") // The lock is only held.
  private <T> T locked(FolderAction<T> action) {
    synchronized (IN_THIS_JVM) {
      return attempt(
          () -> {
            if (!Files.isDirectory(FileNames.requireDecoded(folder))) {
              Files.createDirectories(folder);
            }
            try (FileChannel channel =
                    FileChannel.open(
                        folder.resolve(LOCK),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        LinkOption.NOFOLLOW_LINKS);
                FileLock lock = channel.lock()) {
              return action.run();
            }
          });
    }
  }

  private <T> T attempt(FolderAction<T> action) {
    try {
      return action.run();
    } catch (IOException e) {
      throw cannotWrite(folder, e);
    } catch (UncheckedIOException e) {
      throw cannotWrite(folder, Objects.requireNonNull(e.getCause()));
    }
  }

  private static InputException cannotWrite(Path folder, IOException cause) {
    return new InputException("cannot write reports to " + folder, cause);
  }
}
