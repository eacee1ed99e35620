package dev.beforehand.histories.json;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Blanks the lines of plain text between the records of a JSON log, such as a banner or a stack
 * trace, and counts them. A line that has a field of JSON in it is left from there on, so that a
 * record behind a prefix is an error and is not lost.
 */
final class PlainLineFilter extends InputStream {
  // What JSON may have after an object, in order. The first begins a byte order mark.
  private static final byte[] AFTER_OBJECT = {(byte) 0xEF, ',', '[', ']', '{', '}'};

  private final InputStream in;
  // The last byte of JSON that was no white space.
  private byte last = '}';
  private boolean atLineStart = true;
  private boolean blanking;
  private byte lastBlanked;
  private long lines;

  PlainLineFilter(InputStream in) {
    this.in = in;
  }

  long linesBlanked() {
    return lines;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] bytes, int from, int most) throws IOException {
    int count = in.read(bytes, from, most);
    int end = from + count;
    for (int at = from; at < end; at++) {
      if (!atLineStart && !blanking) {
        at = endOfJsonLine(bytes, at, end);
      }
      if (at < end) {
        take(bytes, at);
      }
    }
    return count;
  }

  private int endOfJsonLine(byte[] bytes, int from, int end) {
    int at = from;
    while (at < end && bytes[at] != '\n') {
      at++;
    }
    int text = at;
    while (text > from && (bytes[text - 1] & 0xFF) <= ' ') {
      text--;
    }
    last = text > from ? bytes[text - 1] : last;
    return at;
  }

  private void take(byte[] bytes, int at) {
    byte next = bytes[at];
    if (next == '\n') {
      atLineStart = true;
      blanking = false;
    } else if ((next & 0xFF) > ' ') {
      if (atLineStart && last == '}' && Arrays.binarySearch(AFTER_OBJECT, next) < 0) {
        blanking = true;
        lines++;
      }
      atLineStart = false;
      blanking &= lastBlanked != '{' || next != '"';
      lastBlanked = blanking ? next : 0;
      last = blanking ? last : next;
      bytes[at] = blanking ? (byte) ' ' : next;
    }
  }
}
