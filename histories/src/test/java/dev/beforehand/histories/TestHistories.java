package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.util.PlainValues;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads texts as if they were files named "h". */
public final class TestHistories {
  /** A reader of one format. */
  public interface FormatReader {
    void read(InputStream in, String file, HistoryBuilder history) throws IOException;
  }

  private TestHistories() {}

  public static InputStream bytes(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  public static History read(FormatReader reader, InputStream in) {
    HistoryBuilder history = History.builder();
    try {
      reader.read(in, "h", history);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return history.build();
  }

  /** Each event as its process, type, name and value. */
  public static List<String> summaries(History history) {
    return history.events().stream()
        .map(e -> e.process() + " " + e.type() + " " + e.f() + " " + PlainValues.json(e.value()))
        .toList();
  }
}
