package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.json.JsonLogReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a history in Beforehand's format, JSON Lines, or Jepsen's operations as one JSON array.
 * {@link Importer} also reads the other formats and gzipped files.
 */
public final class JsonReader {
  private JsonReader() {}

  /**
   * The history in this file.
   *
   * @throws InputException if the file cannot be read or is no history
   */
  public static History read(Path file) {
    HistoryBuilder history = History.builder();
    try (InputStream in = Files.newInputStream(file)) {
      JsonLogReader.read(in, file.toString(), history);
    } catch (IOException e) {
      throw new InputException(file.toString(), e);
    }
    return history.build();
  }

  /** The history in this text. */
  public static History parse(String text) {
    HistoryBuilder history = History.builder();
    try {
      JsonLogReader.read(new ByteArrayInputStream(text.getBytes(UTF_8)), "history", history);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return history.build();
  }
}
