package dev.beforehand.harness.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.beforehand.harness.Shard;
import dev.beforehand.histories.InputException;
import dev.beforehand.histories.util.TextFormat;
import dev.beforehand.reports.HtmlReport;
import dev.beforehand.reports.index.IndexRow;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * A folder of reports with its index. A ledger in the folder lists the index's rows and the
 * checksum of each file that Beforehand wrote, so a file that anyone else wrote or changed is never
 * touched. Threads and processes may share a folder.
 */
public final class OutputFolder {
  static final String LEDGER = "beforehand-ledger.json";

  private static final String INDEX_OWNER = "index";
  private static final int MAX_STEM = 80;
  private static final ObjectMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();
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

  private interface LedgerUpdate<T> {
    T apply(LedgerFile ledger) throws IOException;
  }

  private final Path folder;

  public OutputFolder(Path folder) {
    this.folder = folder;
  }

  /**
   * Writes a file, named after {@code stem} as far as that is safe. It replaces the file that the
   * same {@code owner} wrote there before; any other keeps its name, and this one gets a number.
   */
  public Path write(String owner, String stem, String extension, Content content) {
    return change(ledger -> write(ledger, owner, stem, extension, content));
  }

  /** Puts a row in the index, in place of the owner's earlier one, and returns the index page. */
  Path list(String owner, IndexRow row, Shard shard) {
    return change(
        ledger -> {
          ledger
              .rows()
              .put(
                  owner,
                  new LedgerFile.Listing(
                      LedgerFile.SavedRow.of(row),
                      new LedgerFile.SavedShard(shard.index(), shard.count())));
          String page = HtmlReport.index(IndexRows.joinShards(ledger.rows().values()), Map.of());
          return write(ledger, INDEX_OWNER, "index", ".html", Content.of(() -> page));
        });
  }

  /** The ledger as it stands. Nothing is written, so the folder may be read-only. */
  LedgerFile ledger() {
    Path file = folder.resolve(LEDGER);
    if (!Files.isRegularFile(file)) {
      throw new InputException(
          folder + " is no folder of Beforehand's reports: it has no " + LEDGER);
    }
    try {
      return parse(Files.readAllBytes(file));
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
  }

  private Path write(
      LedgerFile ledger, String owner, String stem, String extension, Content content)
      throws IOException {
    String safe = safeStem(stem);
    Path file = folder.resolve(safe + extension);
    for (int number = 2; !isFree(ledger, owner, file); number++) {
      file = folder.resolve(safe + "-" + number + extension);
    }
    Files.deleteIfExists(file);
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW))) {
      content.writeTo(out);
    }
    ledger
        .files()
        .put(file.getFileName().toString(), new LedgerFile.WrittenFile(owner, checksum(file)));
    return file;
  }

  private static boolean isFree(LedgerFile ledger, String owner, Path file) throws IOException {
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return true;
    }
    LedgerFile.WrittenFile written = ledger.files().get(file.getFileName().toString());
    return written != null
        && written.owner().equals(owner)
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && written.checksum() == checksum(file);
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
  private <T> T change(LedgerUpdate<T> change) {
    synchronized (IN_THIS_JVM) {
      try {
        if (!Files.isDirectory(folder)) {
          Files.createDirectories(folder);
        }
        try (FileChannel channel =
                FileChannel.open(
                    folder.resolve(LEDGER),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    LinkOption.NOFOLLOW_LINKS);
            FileLock lock = channel.lock()) {
          LedgerFile ledger = parse(Channels.newInputStream(channel).readAllBytes());
          T result = change.apply(ledger);
          byte[] bytes = JSON.writeValueAsBytes(ledger);
          Channels.newOutputStream(channel.position(0)).write(bytes);
          channel.truncate(bytes.length);
          return result;
        }
      } catch (IOException e) {
        throw new InputException("cannot write reports to " + folder, e);
      }
    }
  }

  private LedgerFile parse(byte[] bytes) throws IOException {
    if (bytes.length == 0) {
      return new LedgerFile(1, new TreeMap<>(), new LinkedHashMap<>());
    }
    try {
      LedgerFile ledger = JSON.readValue(bytes, LedgerFile.class);
      if (ledger != null
          && ledger.beforehand() == 1
          && ledger.files() != null
          && ledger.rows() != null) {
        return ledger;
      }
    } catch (JsonProcessingException e) {
      throw foreignLedger();
    }
    throw foreignLedger();
  }

  private InputException foreignLedger() {
    return new InputException(
        folder.resolve(LEDGER)
            + " is damaged or not Beforehand's; remove it or use another folder");
  }
}
