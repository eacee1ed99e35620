package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.jepsen.EdnReader;
import dev.beforehand.histories.jepsen.JepsenLogReader;
import dev.beforehand.histories.json.JsonLogReader;
import dev.beforehand.histories.json.JsonValueReader;
import dev.beforehand.histories.logs.LogImport;
import dev.beforehand.histories.logs.MappingAdvice;
import dev.beforehand.histories.logs.TextLogReader;
import dev.beforehand.histories.shiviz.ShiVizExecution;
import dev.beforehand.histories.shiviz.ShiVizReader;
import dev.beforehand.histories.traces.TraceReader;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads histories in any {@link HistoryFormat}, gzipped or not.
 *
 * @param format the format, or null to go by each file's extension or else its first record
 * @param pattern the expression for an event. For plain text, its groups are the fields. For
 *     ShiViz, it is by default the log's own, or GoVector's
 * @param delimiter for ShiViz, the expression that stands before each execution
 * @param independent whether each operation's value is {@code [key value]}, as in Jepsen
 * @param mapping what the fields and lines of a log in JSON or plain text mean
 */
public record Importer(
    @Nullable HistoryFormat format,
    @Nullable String pattern,
    @Nullable String delimiter,
    boolean independent,
    FieldMapping mapping) {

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
      boolean text =
          delimiter == null
              && (!mapping.equals(FieldMapping.NONE)
                  || (pattern != null
                      && pattern.contains("<process>")
                      && !pattern.contains("<host>")));
      format = format != null ? format : text ? HistoryFormat.TEXT : HistoryFormat.SHIVIZ;
      if (format != HistoryFormat.SHIVIZ && (format != HistoryFormat.TEXT || delimiter != null)) {
        throw new InputException(
            "a pattern is for the formats text and shiviz, and a delimiter for shiviz, not "
                + format);
      }
    }
  }

  /** An importer that reads each field under its own name. */
  public Importer(
      @Nullable HistoryFormat format,
      @Nullable String pattern,
      @Nullable String delimiter,
      boolean independent) {
    this(format, pattern, delimiter, independent, FieldMapping.NONE);
  }

  /**
   * The one history in this file, whatever its format.
   *
   * @throws InputException if the file cannot be read, or holds no history or several
   */
  public static History read(Path file) {
    return read(file, FieldMapping.NONE);
  }

  /**
   * The history in a log of JSON, by this mapping.
   *
   * @throws InputException if the file cannot be read, or the mapping does not fit it
   */
  public static History read(Path file, FieldMapping mapping) {
    List<Execution> executions = new Importer(null, null, null, false, mapping).read(List.of(file));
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
    LogImport logs = new LogImport(history, mapping, JsonValueReader::stampOf);
    TraceReader traces = new TraceReader();
    Set<HistoryFormat> formats = EnumSet.noneOf(HistoryFormat.class);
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
        byte[] start = peek(in, HistoryFormat.START_BYTES);
        HistoryFormat found = formatOf(file, start);
        formats.add(found);
        boolean json = found == HistoryFormat.JSON || found == HistoryFormat.TRACE;
        if ((!json || !mapping.equals(FieldMapping.NONE))
            && Arrays.equals(peek(in, 2), UTF_16_MARK)) {
          throw new InputException(file + ": the file is in UTF-16; save it as UTF-8");
        }
        if (!mapping.equals(FieldMapping.NONE)
            && found != HistoryFormat.JSON
            && found != HistoryFormat.TEXT) {
          throw new InputException(
              "%s: the format %s defines its own fields, and takes no --field, --event or --time-unit"
                  .formatted(file, found));
        }
        switch (found) {
          case JSON -> readJson(in, file, start, logs);
          case TEXT -> TextLogReader.read(in, file, requirePattern(file), logs);
          case TRACE -> traces.read(in, file);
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
    logs.finish(files.stream().map(Path::toString).collect(Collectors.joining(" + ")));
    if (formats.contains(HistoryFormat.TRACE) && formats.size() > 1) {
      throw new InputException("a trace cannot be merged with a history in another format");
    }
    if (executions.isEmpty()) {
      History whole = formats.contains(HistoryFormat.TRACE) ? traces.history() : history.build();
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

  private HistoryFormat formatOf(String file, byte[] start) {
    if (format != null) {
      return format;
    }
    String text = new String(start, UTF_8);
    HistoryFormat found =
        HistoryFormat.byExtension(file).orElseGet(() -> HistoryFormat.detect(text));
    if (mapping.equals(FieldMapping.NONE)) {
      // Zipkin gives several traces as an array of arrays, which begins like nothing else.
      boolean json = found == HistoryFormat.JSON || found == HistoryFormat.SHIVIZ;
      return json && TraceReader.recognizes(start) ? HistoryFormat.TRACE : found;
    }
    // A service may print a banner before its first record.
    return found != HistoryFormat.SHIVIZ
        ? found
        : JsonLogReader.firstRecords(start).isEmpty() ? HistoryFormat.TEXT : HistoryFormat.JSON;
  }

  private String requirePattern(String file) {
    if (pattern == null) {
      throw new InputException(
          file
              + ": a log of plain text needs a pattern whose groups are its fields, such as"
              + " --pattern '(?<time>\\S+ \\S+) (?<process>\\S+) (?<event>\\S+) (?<key>.*)'");
    }
    return pattern;
  }

  /** Reads a log, and if it is refused for not being in our own format, shows the mapping. */
  private void readJson(InputStream in, String file, byte[] start, LogImport logs)
      throws IOException {
    try {
      JsonLogReader.read(in, file, logs);
    } catch (InputException e) {
      throw mapping.explainsFields()
          ? e
          : MappingAdvice.of(JsonLogReader.firstRecords(start))
              .map(advice -> new InputException(e.getMessage() + "; " + advice))
              .orElse(e);
    }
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
