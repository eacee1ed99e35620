package dev.beforehand.histories;

import dev.beforehand.histories.json.JsonHistoryWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;

/**
 * Writes an application's history as it happens, for {@code beforehand check}. Thread-safe, so the
 * processes of one JVM can share one. Each event is with the operating system when {@link #record}
 * returns: if the JVM is killed, what it leaves is read as a history that was cut short.
 */
public final class Recorder implements Closeable {
  private final JsonHistoryWriter writer;
  private boolean closed;

  /** A recorder that writes to the stream, which closing the recorder closes. */
  public Recorder(OutputStream stream, Header header) throws IOException {
    writer = new JsonHistoryWriter(stream);
    writer.header(header);
    writer.flush();
  }

  /**
   * A recorder that writes a new file, and never replaces one.
   *
   * @param properties those to judge; if none, all that apply to the history
   */
  public static Recorder to(Path file, String... properties) throws IOException {
    return to(file, new Header(List.of(properties), false, Map.of()));
  }

  /** Likewise, with a header of the caller's own, such as one {@link Header#withPermits}. */
  public static Recorder to(Path file, Header header) throws IOException {
    return new Recorder(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW), header);
  }

  /**
   * Adds an event. Those of one process must come in the order in which they happened.
   *
   * @throws UncheckedIOException if it cannot be written; the history is then left cut short
   */
  public synchronized void record(Event event) {
    if (closed) {
      throw new IllegalStateException("the recorder is closed, or an earlier write failed");
    }
    // Any failure leaves it closed, since records after a gap would make the history look whole.
    closed = true;
    try {
      writer.event(event);
      writer.flush();
      closed = false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the history in this way. {@link Ending#SETTLED} is what lets progress be judged. */
  public synchronized void close(Ending ending) throws IOException {
    try (writer) {
      if (!closed) {
        closed = true;
        writer.end(ending);
      }
    }
  }

  /** Ends the history, with no claim that the run had settled. */
  @Override
  public void close() throws IOException {
    close(Ending.UNSETTLED);
  }
}
