package dev.beforehand.faults.exec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beforehand.histories.util.TextFormat;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** The end of what a node wrote to standard error, through all its restarts. Thread-safe. */
final class StderrTail extends OutputStream {
  private static final int MAX_BYTES = 1 << 20;
  private static final int QUOTED_LINES = 3;

  private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
  private long dropped;

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    kept.write(bytes, offset, length);
    if (kept.size() > 2 * MAX_BYTES) {
      trim();
    }
  }

  /** The content of its file, which says how much was left out. */
  synchronized byte[] bytes() {
    trim();
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    if (dropped > 0) {
      file.writeBytes(("[the first " + dropped + " bytes were left out]\n").getBytes(UTF_8));
    }
    file.writeBytes(kept.toByteArray());
    return file.toByteArray();
  }

  /** A clause that quotes the last lines, or nothing if there are none. */
  synchronized String quote() {
    List<String> lines = kept.toString(UTF_8).lines().filter(line -> !line.isBlank()).toList();
    List<String> last =
        lines.stream()
            .skip(Math.max(0, lines.size() - QUOTED_LINES))
            .map(line -> TextFormat.clip(line.strip(), NodeMessage.QUOTED_CHARACTERS))
            .toList();
    return last.isEmpty() ? "" : "; its standard error ends: " + String.join(" | ", last);
  }

  private void trim() {
    byte[] all = kept.toByteArray();
    int excess = Math.max(0, all.length - MAX_BYTES);
    dropped += excess;
    kept.reset();
    kept.writeBytes(Arrays.copyOfRange(all, excess, all.length));
  }
}
