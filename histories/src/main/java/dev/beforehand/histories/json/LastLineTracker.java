package dev.beforehand.histories.json;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * An input stream that notes where its last non-blank line starts, so that a reader can tell a file
 * that was cut off in its last line from one with an error further up.
 */
final class LastLineTracker extends InputStream {
  private final InputStream in;
  private long passed;
  private long currentLineStart;
  private long lastLineStart;
  private byte lastByte;

  LastLineTracker(InputStream in) {
    this.in = in;
  }

  /** Reads to the end, and tells whether the byte at this offset is on the last line or after. */
  boolean isOnLastLine(long offset) throws IOException {
    transferTo(OutputStream.nullOutputStream());
    return offset >= lastLineStart;
  }

  /** Whether what has been read ends in a closing brace, white space aside. */
  boolean endsInBrace() {
    return lastByte == '}';
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int from, int most) throws IOException {
    int count = in.read(bytes, from, most);
    int end = from + Math.max(count, 0);
    int textEnd = end;
    while (textEnd > from && (bytes[textEnd - 1] & 0xFF) <= ' ') {
      textEnd--;
    }
    if (textEnd > from) {
      lastLineStart = lineStart(bytes, from, textEnd);
      lastByte = bytes[textEnd - 1];
    }
    currentLineStart = lineStart(bytes, from, end);
    passed += end - from;
    return count;
  }

  private long lineStart(byte[] bytes, int from, int end) {
    int at = end;
    while (at > from && bytes[at - 1] != '\n' && bytes[at - 1] != '\r') {
      at--;
    }
    return at > from ? passed + at - from : currentLineStart;
  }
}
