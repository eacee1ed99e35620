package dev.beforehand.histories;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Reads texts as if they were files named "h". */
final class Logs {
  /** A reader of one format. */
  interface Reader {
    void read(InputStream in, String file, HistoryBuilder history) throws IOException;
  }

  private Logs() {}

  static InputStream bytes(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  static History read(Reader reader, InputStream in) {
    HistoryBuilder history = History.builder();
    try {
      reader.read(in, "h", history);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return history.build();
  }

  /** Each event as its process, type, name and value. */
  static List<String> brief(History history) {
    return history.events().stream()
        .map(e -> e.process() + " " + e.type() + " " + e.f() + " " + Values.json(e.value()))
        .toList();
  }
}
