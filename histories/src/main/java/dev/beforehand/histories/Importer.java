package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.jepsen.EdnReader;
import dev.beforehand.histories.jepsen.JepsenLogReader;
import dev.beforehand.histories.json.JsonLogReader;
import dev.beforehand.histories.shiviz.ShiVizExecution;
import dev.beforehand.histories.shiviz.ShiVizReader;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads histories in any {@link HistoryFormat}, gzipped or not.
 *
 * @param format the format, or null to go by each file's extension or else its first record
 * @param pattern for ShiViz, the expression for an event; by default the log's own, or GoVector's
 * @param delimiter for ShiViz, the expression that stands before each execution
 * @param independent whether each operation's value is {@code [key value]}, as in Jepsen
 */
public record Importer(
    @Nullable HistoryFormat format,
    @Nullable String pattern,
    @Nullable String delimiter,
    boolean independent) {

  /** The file name that stands for standard input. */
  public static final Path STANDARD_INPUT = Path.of("-");

  // As PowerShell starts the files that it redirects to.
  private static final byte[] UTF_16_MARK = {(byte) 0xFF, (byte) 0xFE};

  // The name, and the first byte of the version.
  private static final byte[] JEPSEN_MARK = "JEPSEN\0".getBytes(UTF_8);

  /**
   * One history among those that were read. Only a ShiViz log can hold several.
   *
   * @param name what the log's delimiter calls it, or else empty
   * @param history throws {@link InputException} if this one is bad, which the others need not be
   */
  public record Execution(String name, Supplier<History> history) {}

  public Importer {
    if (pattern != null || delimiter != null) {
      if (format != null && format != HistoryFormat.SHIVIZ) {
        throw new InputException("a pattern or delimiter is for the format shiviz, not " + format);
      }
      format = HistoryFormat.SHIVIZ;
    }
  }

  /**
   * The one history in this file, whatever its format.
   *
   * @throws InputException if the file cannot be read, or holds no history or several
   */
  public static History read(Path file) {
    List<Execution> executions = new Importer(null, null, null, false).read(List.of(file));
    if (executions.size() > 1) {
      throw new InputException(file + " holds " + executions.size() + " executions, not one");
    }
    return executions.get(0).history.get();
  }

  /**
   * The histories that these logs of one run hold together.
   *
   * @throws InputException if a file cannot be read or is no history
   */
  public List<Execution> read(List<Path> files) {
    HistoryBuilder history = History.builder();
    history.independentKeys = independent;
    Map<String, ShiVizExecution> executions = new LinkedHashMap<>();
    for (Path path : files) {
      boolean piped = path.equals(STANDARD_INPUT);
      String file = path.toString();
      try (InputStream raw = piped ? System.in : open(path);
          InputStream in = unzipped(raw)) {
        if (file.endsWith(".jepsen")
            || file.endsWith(".fressian")
            || Arrays.equals(peek(in, JEPSEN_MARK.length), JEPSEN_MARK)) {
          throw new InputException(
              file
                  + ": Jepsen's binary test.jepsen and test.fressian are formats that Beforehand does not read; give the history.edn or history.txt beside it");
        }
        HistoryFormat found = formatOf(file, in);
        if (found != HistoryFormat.JSON && Arrays.equals(peek(in, 2), UTF_16_MARK)) {
          throw new InputException(file + ": the file is in UTF-16; save it as UTF-8");
        }
        switch (found) {
          case JSON -> JsonLogReader.read(in, file, history);
          case EDN -> EdnReader.read(in, file, history);
          case JEPSEN_LOG -> JepsenLogReader.read(in, file, history);
          case SHIVIZ -> new ShiVizReader(in, file, pattern, delimiter).addTo(executions);
        }
      } catch (EOFException e) {
        throw new InputException(file + ": the gzipped file is cut short");
      } catch (IOException e) {
        throw new InputException(file, e);
      }
    }
    if (executions.isEmpty()) {
      History whole = history.build();
      return List.of(new Execution("", () -> whole));
    }
    if (history.size() > 0) {
      throw new InputException("a ShiViz log cannot be merged with a history in another format");
    }
    return executions.values().stream()
        .map(execution -> new Execution(execution.label(), execution::history))
        .toList();
  }

  /** A channel's stream seeks, which a pipe cannot. */
  private static InputStream open(Path path) throws IOException {
    return Files.isRegularFile(path) || !Files.isReadable(path) || Files.isDirectory(path)
        ? Files.newInputStream(path)
        : new FileInputStream(path.toFile());
  }

  private HistoryFormat formatOf(String file, InputStream in) throws IOException {
    HistoryFormat known = format != null ? format : HistoryFormat.byExtension(file).orElse(null);
    return known != null
        ? known
        : HistoryFormat.detect(new String(peek(in, HistoryFormat.START_BYTES), UTF_8));
  }

  private static InputStream unzipped(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw);
    byte[] magic = {(byte) GZIPInputStream.GZIP_MAGIC, (byte) (GZIPInputStream.GZIP_MAGIC >> 8)};
    return Arrays.equals(peek(in, 2), magic)
        ? new BufferedInputStream(new GZIPInputStream(in, 1 << 16))
        : in;
  }

  private static byte[] peek(InputStream in, int count) throws IOException {
    in.mark(count);
    byte[] start = in.readNBytes(count);
    in.reset();
    return start;
  }
}
